/** The server's previews, and how they stand on the stage: upright along y, facing +z, in the unit ball. */
import { Box3, BufferAttribute, BufferGeometry, Matrix4, Vector3 } from 'three';

const FILE_HEADER = 12;
const CHUNK_HEADER = 8;

/**
 * @typedef {object} Preview
 * @property {BufferGeometry} geometry
 * @property {Matrix4} matrix To the file's coordinates. It is in doubles, which a shape far from its origin needs
 * @property {Vector3} up
 * @property {Vector3} eye
 * @property {number} error
 */

/** Reads the one layout that the server writes, in place of a whole glTF loader. @param {ArrayBuffer} file @returns {Preview} */
export function readPreview(file) {
  const jsonSize = new DataView(file).getUint32(FILE_HEADER, true);
  const json = new Uint8Array(file, FILE_HEADER + CHUNK_HEADER, jsonSize);
  const { nodes, accessors, bufferViews } = JSON.parse(new TextDecoder().decode(json));
  const binary = FILE_HEADER + 2 * CHUNK_HEADER + jsonSize;
  const points = new Float32Array(file, binary, 3 * accessors[0].count);
  const corners = new Uint16Array(file, binary + bufferViews[1].byteOffset, accessors[1].count);
  const [{ translation, extras }] = nodes;
  return {
    geometry: new BufferGeometry()
      .setAttribute('position', new BufferAttribute(points, 3))
      .setIndex(new BufferAttribute(corners, 1)),
    matrix: new Matrix4().makeTranslation(new Vector3().fromArray(translation)),
    up: new Vector3().fromArray(extras.up),
    eye: new Vector3().fromArray(extras.eye),
    error: extras.error,
  };
}

/** The matrix that puts `previews` on the stage together, in the pose of `leader`. @param {Preview} leader @param {Preview[]} previews */
export function stageMatrix(leader, previews) {
  const up = leader.up.clone().transformDirection(leader.matrix);
  const eye = leader.eye.clone().transformDirection(leader.matrix);
  const right = up.clone().cross(eye).normalize();
  const turn = new Matrix4().makeBasis(right, up, right.clone().cross(up)).transpose();
  const box = new Box3();
  const point = new Vector3();
  for (const { geometry, matrix } of previews) {
    const points = geometry.getAttribute('position');
    const turned = turn.clone().multiply(matrix);
    for (let i = 0; i < points.count; i++)
      box.expandByPoint(point.fromBufferAttribute(points, i).applyMatrix4(turned));
  }
  const scale = 2 / box.getSize(point).length();
  const centring = new Matrix4().makeTranslation(box.getCenter(point).negate());
  return new Matrix4().makeScale(scale, scale, scale).multiply(centring).multiply(turn);
}
