/**
 * How far each place of two surfaces is from the other surface.
 *
 * Distances at the corners would not do: one triangle of a CAD part can span a hole that only the other part has.
 * So faces are halved, all in turn and within a budget, wherever the edge of the shared surface may cross them.
 */
import { BufferGeometry, Float32BufferAttribute, Triangle, Vector3 } from 'three';
import { MeshBVH } from 'three-mesh-bvh';

/** Edges, as shares of the smaller shape's radius: of faces that seem all one colour, and of those that do not. */
const COARSE_EDGE = 1 / 16;
const FINE_EDGE = 1 / 128;
const MOST_SPLITS = 50000;
const FARTHEST = 0.3; // on the stage; greater gaps are not measured
const SLICE_MILLISECONDS = 12;

/** @typedef {{ point: Vector3, gap: number }} Corner */

/** @param {BufferGeometry} surface */
function radiusOf(surface) {
  surface.computeBoundingSphere();
  return surface.boundingSphere?.radius ?? 1;
}

/** @param {BufferGeometry} surface @param {number} face */
const cornerNumbers = (surface, face) => [0, 1, 2].map((k) => surface.index?.getX(3 * face + k) ?? 0);

/** Measures against one surface. */
class Gauge {
  #hit = { point: new Vector3(), distance: 0, faceIndex: 0 };
  #last = new Triangle();
  #foot = new Vector3();

  /** @param {BufferGeometry} surface @param {number} tolerance @param {number} radius */
  constructor(surface, tolerance, radius) {
    this.surface = surface;
    this.tolerance = tolerance;
    this.radius = radius;
    this.tree = new MeshBVH(surface);
    this.#remember(0);
  }

  /** @param {Vector3} point */
  #gapToLast(point) {
    return this.#last.closestPointToPoint(point, this.#foot).distanceTo(point);
  }

  /** Neighbouring points mostly have the same nearest face, which then spares the search or bounds it. @param {Vector3} point @returns {Corner} */
  corner(point) {
    const nearEnough = this.tolerance / 2;
    const last = this.#gapToLast(point);
    const bound = last < FARTHEST ? last : FARTHEST; // a face that rounding has flattened gives NaN
    const hit = bound > nearEnough && this.tree.closestPointToPoint(point, this.#hit, nearEnough, bound);
    if (!hit || hit.distance >= bound) return { point, gap: bound };
    this.#remember(hit.faceIndex);
    return { point, gap: hit.distance };
  }

  /** @param {number} face */
  #remember(face) {
    const [a, b, c] = cornerNumbers(this.surface, face);
    this.#last.setFromAttributeAndIndices(this.surface.getAttribute('position'), a, b, c);
  }

  /** @param {Corner[]} face Its longest edge comes first */
  isSettled(face) {
    const [a, b, c] = face;
    const edge = a.point.distanceTo(b.point);
    if (edge < FINE_EDGE * this.radius || Math.max(a.gap, b.gap, c.gap) - edge > this.tolerance) return true;
    const isNear = (/** @type {Corner} */ corner) => corner.gap <= this.tolerance;
    if (isNear(a) !== isNear(b) || isNear(a) !== isNear(c)) return false;
    const centre = this.corner(a.point.clone().add(b.point).add(c.point).divideScalar(3));
    if (isNear(centre) !== isNear(a)) return false;
    if (edge < COARSE_EDGE * this.radius) return true;
    // Distance to a triangle is convex, so a face whose corners are near one is near it all over.
    return face.every(({ point }) => this.#gapToLast(point) <= this.tolerance);
  }
}

/** @param {Corner[]} face */
function longestFirst([a, b, c]) {
  const [ab, bc, ca] = [
    a.point.distanceToSquared(b.point),
    b.point.distanceToSquared(c.point),
    c.point.distanceToSquared(a.point),
  ];
  return ab >= bc && ab >= ca ? [a, b, c] : bc >= ca ? [b, c, a] : [c, a, b];
}

/** Pauses after each face. @param {BufferGeometry} surface @param {Gauge} gauge */
function* measured(surface, gauge) {
  const points = surface.getAttribute('position');
  /** @type {Corner[]} */
  const corners = [];
  const cornerAt = (/** @type {number} */ i) =>
    (corners[i] ??= gauge.corner(new Vector3().fromBufferAttribute(points, i)));
  const faces = [];
  for (let face = 0; 3 * face < (surface.index?.count ?? 0); face++)
    yield faces.push(cornerNumbers(surface, face).map(cornerAt));

  const places = [];
  const gaps = [];
  let splits = 0;
  for (const unordered of faces) {
    const face = longestFirst(unordered);
    const [a, b, c] = face;
    if (splits < MOST_SPLITS && !gauge.isSettled(face)) {
      const middle = gauge.corner(a.point.clone().lerp(b.point, 0.5));
      faces.push([a, middle, c], [middle, b, c]);
      splits++;
    } else {
      places.push(...a.point, ...b.point, ...c.point);
      gaps.push(a.gap, b.gap, c.gap);
    }
    yield;
  }
  return {
    surface: new BufferGeometry()
      .setAttribute('position', new Float32BufferAttribute(places, 3))
      .setAttribute('gap', new Float32BufferAttribute(gaps, 1)),
    widest: gaps.reduce((most, gap) => Math.max(most, gap), 0),
  };
}

/** Runs `steps` to their end, and lets the page breathe. @template T @param {Generator<unknown, T>} steps @param {AbortSignal} signal */
async function inSlices(steps, signal) {
  for (;;) {
    for (const end = performance.now() + SLICE_MILLISECONDS; performance.now() < end;) {
      const step = steps.next();
      if (step.done) return step.value;
    }
    await new Promise((resolve) => setTimeout(resolve));
    signal.throwIfAborted();
  }
}

/**
 * Both surfaces anew, each with the attribute `gap`.
 * @param {BufferGeometry} first @param {BufferGeometry} second @param {number} tolerance @param {AbortSignal} signal
 */
export async function gapsBetween(first, second, tolerance, signal) {
  const radius = Math.min(radiusOf(first), radiusOf(second));
  return [
    await inSlices(measured(first, new Gauge(second, tolerance, radius)), signal),
    await inSlices(measured(second, new Gauge(first, tolerance, radius)), signal),
  ];
}
