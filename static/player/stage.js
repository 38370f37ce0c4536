// A canvas that draws a scene at the screen's own resolution, as wide as its CSS makes it.

/** @import {Scene, Timeline} from "../scenes/types.js" */

/** @type {(timeline: Timeline) => Promise<Scene>} */
export const loadScene = ({ scene }) => import(`../scenes/${scene}.js`);

/** Give the canvas a width in CSS. It repaints itself when that changes. */
export async function createStage(/** @type {Timeline} */ timeline) {
  const scene = await loadScene(timeline);
  const canvas = Object.assign(document.createElement("canvas"), { dir: "ltr" });
  canvas.setAttribute("role", "img");
  canvas.setAttribute("aria-label", timeline.description);
  const alpha = !timeline.duration; // An opaque canvas is quicker, but black until it is drawn.
  const ctx = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha }));
  let latest = 0;

  /** Paint the moment `now`, from the events' times as they then stand. */
  function draw(now = latest) {
    latest = now;
    const room = canvas.clientWidth;
    if (!room) return;
    const size = scene.size(timeline, room);
    const width = Math.round(room * devicePixelRatio);
    const height = Math.round((width * size.height) / size.width);
    if (canvas.width !== width || canvas.height !== height) {
      Object.assign(canvas, { width, height });
    }
    ctx.setTransform(width / size.width, 0, 0, height / size.height, 0, 0);
    scene.draw(ctx, timeline, now, size);
  }

  new ResizeObserver(() => requestAnimationFrame(() => draw())).observe(canvas);
  const { width, height } = scene.size(timeline, innerWidth);
  return { canvas, draw, ratio: width / height };
}
