/** Surfaces are lit as thumbnails are, by two lamps that move with the viewer, whatever their winding. */
import { Color, DoubleSide, GreaterDepth, LessEqualDepth, LineBasicMaterial, ShaderMaterial } from 'three';

/**
 * @typedef {'part' | 'deviation'} Colouring Which stands out: what two shapes share, or where they differ
 * @typedef {{ colouring: Colouring, isFirst: boolean, tolerance: number, widest: number }} Paint
 * @typedef {'solid' | 'glass' | 'buried'} Layer The last two draw only differences: those in sight, and those out of it
 */

/** @param {string} name */
const styled = (name) => new Color(getComputedStyle(document.documentElement).getPropertyValue(name).trim());

/** The legend's own. */
export const COLOURS = {
  clay: styled('--clay'),
  shared: styled('--shared'),
  first: styled('--first'),
  second: styled('--second'),
};

const OPACITIES = { solid: 1, glass: 0.7, buried: 0.25 };

const vertexShader = `
  attribute float gap;
  varying float vGap;
  varying vec3 vPlace;
  void main() {
    vGap = gap;
    vec4 place = modelViewMatrix * vec4(position, 1.0);
    vPlace = place.xyz;
    gl_Position = projectionMatrix * place;
  }`;

const fragmentShader = `
  uniform vec3 within, beyond;
  uniform float tolerance, widest, opacity;
  varying float vGap;
  varying vec3 vPlace;
  void main() {
    vec3 normal = normalize(cross(dFdx(vPlace), dFdy(vPlace)));
    bool apart = vGap > tolerance;
    if (!apart && opacity < 1.0) discard;
    float strength = mix(0.7, 1.0, clamp(vGap / widest, 0.0, 1.0));
    vec3 colour = apart ? mix(vec3(0.8), beyond, strength * (2.0 - strength)) : within;
    float key = max(dot(normal, vec3(-0.42, 0.68, 0.6)), 0.0), fill = max(dot(normal, vec3(0.55, -0.1, 0.83)), 0.0);
    float light = mix(1.2, 0.2 + 0.8 * key * key + 0.3 * key + 0.25 * fill, opacity); // glass glows
    gl_FragColor = vec4(colour * light + 0.12 * pow(key, 6.0), opacity);
    #include <colorspace_fragment>
  }`;

/** @param {Paint} [paint] */
function coloursOf(paint) {
  const { clay, shared, first, second } = COLOURS;
  if (!paint) return [clay, clay];
  return paint.colouring === 'part'
    ? [shared, paint.isFirst ? first : clay]
    : [clay, paint.isFirst ? first : second];
}

/** @param {Paint} [paint] @param {Layer} layer */
export function surfaceMaterial(paint, layer = 'solid') {
  const [within, beyond] = coloursOf(paint);
  const tolerance = paint?.tolerance ?? Number.MAX_SAFE_INTEGER;
  const widest = paint?.colouring === 'deviation' ? Math.max(paint.widest, tolerance) : tolerance;
  const values = { within, beyond, tolerance, widest, opacity: OPACITIES[layer] };
  return new ShaderMaterial({
    vertexShader,
    fragmentShader,
    uniforms: Object.fromEntries(Object.entries(values).map(([name, value]) => [name, { value }])),
    side: DoubleSide,
    forceSinglePass: true,
    transparent: layer !== 'solid',
    depthWrite: layer === 'solid',
    depthFunc: layer === 'buried' ? GreaterDepth : LessEqualDepth,
    // Behind its own creases.
    polygonOffset: true,
    polygonOffsetFactor: 1,
    polygonOffsetUnits: 1,
  });
}

export const creaseMaterial = () =>
  new LineBasicMaterial({ color: 0x182038, transparent: true, opacity: 0.4, depthWrite: false });
