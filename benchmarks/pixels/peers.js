// The pond in jsPsych and in lab.js. Each stretch between two events is one trial or screen, whose
// length the library times, and Causelab's own scene module draws it.

/** Show the opening picture, and a button that starts the library. */
// biome-ignore lint/correctness/noUnusedVariables: the benchmark calls it
async function preparePeer({ library, sceneUrl, timeline, width }) {
  const scene = await import(sceneUrl);
  const size = scene.size();
  const height = Math.round((width * size.height) / size.width);
  const starts = [0, ...timeline.events.map(({ time }) => time)];
  const stretches = starts.map((start, i) => ({
    start,
    ms: 1000 * ((starts[i + 1] ?? timeline.duration) - start),
  }));

  /** A stretch never draws the next one's event: the library decides when that comes. */
  function draw(canvas, { start, ms }, elapsed) {
    const ctx = canvas.getContext("2d");
    ctx.setTransform(width / size.width, 0, 0, height / size.height, 0, 0);
    scene.draw(ctx, timeline, start + Math.max(0, Math.min(elapsed, ms - 1)) / 1000, size);
  }

  function playJsPsych(element) {
    const trials = stretches.map((stretch) => ({
      type: jsPsychCanvasKeyboardResponse,
      canvas_size: [height, width],
      choices: "NO_KEYS",
      trial_duration: stretch.ms,
      stimulus(canvas) {
        const began = performance.now();
        (function animate(stamp) {
          if (!canvas.isConnected) return;
          draw(canvas, stretch, stamp - began);
          requestAnimationFrame(animate);
        })(began);
      },
    }));
    initJsPsych({ display_element: element }).run(trials);
  }

  function playLabJs(element) {
    const screens = stretches.map(
      (stretch) =>
        new lab.canvas.Screen({
          timeout: stretch.ms,
          clearCanvas: false,
          renderFunction(elapsed, canvas, _ctx, screen) {
            draw(canvas, stretch, elapsed);
            screen.queueAnimationFrame();
          },
        }),
    );
    const content = new lab.flow.Sequence({ content: screens });
    new lab.canvas.Frame({ el: element, content }).run();
  }

  const element = document.createElement("div");
  element.style.cssText = `position: fixed; left: 0; top: 0; width: ${width}px; height: ${height}px;
    overflow: hidden`;
  const opening = Object.assign(document.createElement("canvas"), { width, height });
  draw(element.appendChild(opening), stretches[0], 0);
  const play = { jsPsych: playJsPsych, "lab.js": playLabJs }[library];
  const button = Object.assign(document.createElement("button"), { textContent: "Start" });
  button.onclick = () => {
    opening.remove();
    play(element);
  };
  document.body.append(element, button);
}
