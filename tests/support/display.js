// A virtual display for tests: it replaces the browser's frames and clocks, so that a scene plays
// at any refresh rate as fast as it can be computed. `window.display` steers it.

// biome-ignore lint/correctness/noUnusedVariables: the init script calls it
function installDisplay({ hz, paint }) {
  const period = 1000 / hz;
  const waiting = [];
  let frame = Math.ceil(performance.now() / period);
  let late = 0;
  let hidden = false;
  let queued = false;
  const channel = new MessageChannel();

  const display = {
    /** Called after each frame's callbacks, with its time. */
    observers: [],
    /** No frame comes after this time. */
    until: Infinity,
    /** Let time pass with no frame. */
    skip(ms) {
      frame += Math.round(ms / period);
    },
    /** Hold up the next frame's callbacks, which then get a stale stamp, as in Chromium. */
    stall(ms) {
      late = ms;
    },
    runUntil(time) {
      display.until = time;
      wake();
    },
    idle: () => !running(),
    /** Playwright never hides a tab. */
    setHidden(to) {
      hidden = to;
      document.dispatchEvent(new Event("visibilitychange"));
      dispatchEvent(new Event(to ? "blur" : "focus"));
      wake();
    },
  };
  window.display = display;

  let now = () => frame * period;
  performance.now = () => now();
  Object.defineProperty(Event.prototype, "timeStamp", { get: () => now() });
  Object.defineProperty(document, "visibilityState", {
    get: () => (hidden ? "hidden" : "visible"),
  });
  window.requestAnimationFrame = (callback) => {
    waiting.push(callback);
    wake();
  };

  const running = () => waiting.length && !hidden && now() < display.until;

  function wake() {
    if (!queued) channel.port2.postMessage(null);
    queued = true;
  }

  channel.port1.onmessage = () => {
    queued = false;
    for (let batch = 0; batch < 200 && running(); batch++) {
      const stamp = ++frame * period;
      const held = late;
      const steady = now;
      late = 0;
      now = () => stamp + held;
      for (const callback of waiting.splice(0)) callback(stamp);
      now = steady;
      frame += Math.floor(held / period);
      for (const observer of display.observers) observer(now());
    }
    if (running()) wake();
  };

  // Scenes still run in full, but their strokes cost nothing.
  if (!paint) {
    const brush = CanvasRenderingContext2D.prototype;
    for (const [name, { value, set }] of Object.entries(Object.getOwnPropertyDescriptors(brush))) {
      if (set) Object.defineProperty(brush, name, { set() {} });
      else if (value?.call && !/^(constructor|create|get|measure)/.test(name))
        brush[name] = () => {};
    }
  }
}
