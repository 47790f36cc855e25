/** The 3D view. It is a bundle of its own, since three.js is most of the page's weight. */
/** @import { Match } from './api/types.js' */
/** @import { Colouring } from './viewer/materials.js' */
/** @import { Preview } from './viewer/preview.js' */
import { Box3, Box3Helper, Group, Matrix4, Scene, Sphere, Vector3, WebGLRenderer } from 'three';
import { eachFrame } from './ui/dom.js';
import { Body } from './viewer/body.js';
import { Camera } from './viewer/camera.js';
import { gapsBetween } from './viewer/gaps.js';
import { COLOURS } from './viewer/materials.js';
import { readPreview, stageMatrix } from './viewer/preview.js';

const FINEST_PIXEL_RATIO = 2;

export class Viewer {
  #renderer = new WebGLRenderer({ alpha: true, antialias: true });
  canvas = this.#renderer.domElement;
  #redraw = eachFrame(() => this.#draw());
  #camera = new Camera(this.canvas, this.#redraw);
  #scene = new Scene();
  #marker = new Box3Helper(new Box3(), COLOURS.shared);
  /** The coordinates of the second shape's file, in which regions are given. */
  #file = Object.assign(new Group(), { matrixAutoUpdate: false }).add(this.#marker);
  /** @type {Body[]} */
  #bodies = [];
  #overlaid = false;

  constructor() {
    Object.assign(this.canvas, {
      tabIndex: 0,
      role: 'img',
      ariaLabel: '3D view. Drag or use the arrow keys to turn it, + and − to zoom, and 0 to reset.',
    });
    Object.assign(this.#marker.material, { depthTest: false, transparent: true });
    this.#scene.add(this.#file);
    new ResizeObserver(this.#redraw).observe(this.canvas);
    this.canvas.addEventListener('webglcontextrestored', this.#redraw);
  }

  /**
   * @param {ArrayBuffer[]} files One preview, or two
   * @param {{ match: Match, colouring: Colouring } | undefined} pairing Without it, each is shown in its own pose
   * @param {AbortSignal} signal
   */
  async show(files, pairing, signal) {
    const previews = files.map(readPreview);
    const bodies = pairing
      ? await this.#paired(previews, pairing.match, pairing.colouring, signal)
      : previews.map((preview) => new Body(preview, stageMatrix(preview, [preview])));
    for (const body of this.#bodies) body.discard();
    this.#bodies = bodies;
    this.#scene.add(...bodies);
    this.#camera.elevation = Math.asin(previews[0].eye.dot(previews[0].up));
    this.reset();
  }

  /** @param {Preview[]} previews @param {Match} match @param {Colouring} colouring @param {AbortSignal} signal */
  async #paired([first, second], match, colouring, signal) {
    first.matrix.premultiply(new Matrix4().fromArray(match.transform).transpose());
    // The query keeps its pose from one result to the next, unless it is a mere piece of them.
    const toStage = stageMatrix(match.relation === 'part-of' ? second : first, [first, second]);
    const unit = toStage.getMaxScaleOnAxis();
    const tolerance = unit * (match.tolerance + match.scale * first.error + second.error);
    const bodies = [first, second].map((preview) => new Body(preview, toStage));
    const gaps = await gapsBetween(bodies[0].surface, bodies[1].surface, tolerance, signal);
    const widest = Math.max(...gaps.map((each) => each.widest));
    bodies.forEach((body, i) =>
      body.paint(gaps[i].surface, { colouring, isFirst: i === 0, tolerance, widest }),
    );
    this.#file.matrix.copy(toStage);
    this.#file.matrixWorldNeedsUpdate = true;
    return bodies;
  }

  /** @param {boolean} overlaid or side by side */
  setOverlaid(overlaid) {
    this.#overlaid = overlaid;
    this.#redraw();
  }

  reset() {
    this.#marker.visible = false;
    this.#camera.reset(this.#bodies.map((body) => body.surface));
  }

  /** @param {{ min: number[], max: number[] }} box In the coordinates of the second shape's file */
  focusOn({ min, max }) {
    const { box } = this.#marker;
    box.set(new Vector3().fromArray(min), new Vector3().fromArray(max));
    this.#marker.visible = true;
    this.#camera.focusOn(box.getBoundingSphere(new Sphere()).applyMatrix4(this.#file.matrix));
  }

  #draw() {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    if (!width || !height) return;
    const renderer = this.#renderer;
    const ratio = Math.min(devicePixelRatio, FINEST_PIXEL_RATIO);
    if (this.canvas.width !== Math.floor(width * ratio) || this.canvas.height !== Math.floor(height * ratio))
      renderer.setDrawingBufferSize(width, height, ratio);
    const panes = this.#overlaid ? [this.#bodies] : this.#bodies.map((body) => [body]);
    const paneWidth = width / panes.length;
    renderer.setScissorTest(true);
    panes.forEach((shown, i) => {
      for (const body of this.#bodies) body.appear(shown.includes(body), this.#overlaid);
      renderer.setViewport(i * paneWidth, 0, paneWidth, height);
      renderer.setScissor(i * paneWidth, 0, paneWidth, height);
      renderer.render(this.#scene, this.#camera.fitting(paneWidth / height));
    });
  }
}
