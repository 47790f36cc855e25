/** A camera that orbits the stage, by pointer or keyboard. */
/** @import { BufferGeometry, Sphere } from 'three' */
import { OrthographicCamera, Spherical, Vector3 } from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';

const DISTANCE = 4;
const MARGIN = 1.2;
const TURN = Math.PI / 18;
const ZOOM = 1.25;
const CLOSEST_FOCUS = 5;
/** @type {Record<string, { theta?: number, phi?: number, zoom?: number }>} */
const KEYS = {
  ArrowLeft: { theta: TURN },
  ArrowRight: { theta: -TURN },
  ArrowUp: { phi: TURN },
  ArrowDown: { phi: -TURN },
  '+': { zoom: ZOOM },
  '=': { zoom: ZOOM },
  '-': { zoom: 1 / ZOOM },
};

export class Camera {
  /** Of the view that `reset` gives, in radians. */
  elevation = 0;
  #lens = new OrthographicCamera(-1, 1, 1, -1, 0, 2 * DISTANCE);
  #controls;
  #onChange;
  /** How far the shapes reach from the centre in that view. */
  #reach = new Vector3();

  /** @param {HTMLElement} canvas @param {() => void} onChange */
  constructor(canvas, onChange) {
    this.#onChange = onChange;
    this.#lens.position.z = DISTANCE;
    this.#controls = Object.assign(new OrbitControls(this.#lens, canvas), { minZoom: 0.3, maxZoom: 100 });
    this.#controls.addEventListener('change', onChange);
    canvas.addEventListener('keydown', (event) => this.#press(event));
  }

  /** @param {BufferGeometry[]} surfaces */
  reset(surfaces) {
    this.#home();
    this.#reach.set(0, 0, 0);
    const point = new Vector3();
    const toView = this.#lens.quaternion.clone().invert();
    for (const points of surfaces.map((surface) => surface.getAttribute('position')))
      for (let i = 0; i < points.count; i++) {
        point.fromBufferAttribute(points, i).applyQuaternion(toView);
        this.#reach.max(point).max(point.negate());
      }
  }

  /** @param {Sphere} ball */
  focusOn({ center, radius }) {
    const zoom = Math.min(CLOSEST_FOCUS, Math.max(1, 1 / (2 * radius)));
    this.#place(center, this.#orbit(), zoom);
  }

  /** The camera for a pane of this width to height. @param {number} aspect */
  fitting(aspect) {
    const top = MARGIN * Math.max(this.#reach.y, this.#reach.x / aspect);
    Object.assign(this.#lens, { top, bottom: -top, right: top * aspect, left: -top * aspect });
    this.#lens.updateProjectionMatrix();
    return this.#lens;
  }

  #home() {
    this.#place(new Vector3(), new Spherical(DISTANCE, Math.PI / 2 - this.elevation, 0), 1);
  }

  #orbit() {
    return new Spherical().setFromVector3(this.#lens.position.clone().sub(this.#controls.target));
  }

  /** @param {Vector3} target @param {Spherical} orbit @param {number} zoom */
  #place(target, orbit, zoom) {
    this.#controls.target.copy(target);
    this.#lens.position.setFromSpherical(orbit.makeSafe()).add(target);
    this.#lens.zoom = zoom;
    this.#controls.update();
    this.#onChange();
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key === '0') return this.#home();
    if (!(event.key in KEYS)) return;
    event.preventDefault();
    const { theta = 0, phi = 0, zoom = 1 } = KEYS[event.key];
    const orbit = this.#orbit();
    this.#place(
      this.#controls.target,
      orbit.set(DISTANCE, orbit.phi + phi, orbit.theta + theta),
      this.#lens.zoom * zoom,
    );
  }
}
