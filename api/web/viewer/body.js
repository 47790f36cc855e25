/** One shape on the stage: its surface, and a line along each crease. */
/** @import { BufferGeometry, Material, Matrix4, Object3D } from 'three' */
/** @import { Layer, Paint } from './materials.js' */
/** @import { Preview } from './preview.js' */
import { EdgesGeometry, Group, LineSegments, Mesh } from 'three';
import { creaseMaterial, surfaceMaterial } from './materials.js';

const CREASE_DEGREES = 40;

export class Body extends Group {
  /** @type {Object3D[]} */ #alone;
  /** @type {Object3D[]} */ #inOverlay;
  /** @type {Set<BufferGeometry | Material>} */ #owned = new Set();

  /** @param {Preview} preview @param {Matrix4} toStage */
  constructor(preview, toStage) {
    super();
    this.surface = preview.geometry.applyMatrix4(toStage.clone().multiply(preview.matrix));
    const creases = new LineSegments(new EdgesGeometry(this.surface, CREASE_DEGREES), creaseMaterial());
    this.#alone = this.#inOverlay = [
      this.#own(creases),
      this.#own(new Mesh(this.surface, surfaceMaterial())),
    ];
  }

  /** @param {Mesh<BufferGeometry, Material> | LineSegments<BufferGeometry, Material>} part */
  #own(part) {
    this.#owned.add(part.geometry).add(part.material);
    this.add(part);
    return part;
  }

  /**
   * Colours it by its gaps to the other shape. In an overlay the first shape adds only what the second lacks,
   * as glass, so that the two never fight over a pixel and neither hides the other.
   * @param {BufferGeometry} surface @param {Paint} paint
   */
  paint(surface, paint) {
    const [creases] = this.#alone;
    const layer = (/** @type {Layer} */ name) => this.#own(new Mesh(surface, surfaceMaterial(paint, name)));
    this.#alone = [creases, layer('solid')];
    this.#inOverlay = paint.isFirst ? [layer('glass')] : [...this.#alone];
    if (paint.colouring === 'deviation') this.#inOverlay.push(layer('buried'));
  }

  /** @param {boolean} visible @param {boolean} overlaid */
  appear(visible, overlaid) {
    const parts = overlaid ? this.#inOverlay : this.#alone;
    for (const part of this.children) part.visible = visible && parts.includes(part);
  }

  discard() {
    this.removeFromParent();
    for (const resource of this.#owned) resource.dispose();
  }
}
