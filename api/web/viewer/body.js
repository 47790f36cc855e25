/** One shape on the stage: its surface, and a line along each crease. */
/** @import { BufferGeometry, Material, Matrix4, Object3D } from 'three' */
/** @import { Paint } from './materials.js' */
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
    this.#alone = this.#inOverlay = [creases, this.#own(new Mesh(surface, surfaceMaterial(paint)))];
    if (!paint.isFirst) return;
    const layers = /** @type {const} */ (['glass', 'buried']).slice(
      0,
      paint.colouring === 'deviation' ? 2 : 1,
    );
    this.#inOverlay = layers.map((layer) => this.#own(new Mesh(surface, surfaceMaterial(paint, layer))));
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
