// The kinds of thing in the scene. Each is one shape drawn many times in one call.
import * as THREE from "three";
import { RoundedBoxGeometry } from "three/addons/geometries/RoundedBoxGeometry.js";

const PER_INSTANCE = { place: 4, tint: 4, extra: 1 } as const;

/** `place` is x, y, z and a size, and `tint` is r, g, b and a strength. */
export class Instances {
  readonly geometry = new THREE.InstancedBufferGeometry();
  readonly mesh: THREE.Mesh;
  place = new Float32Array();
  tint = new Float32Array();
  extra = new Float32Array();

  constructor(shape: THREE.BufferGeometry, material: THREE.ShaderMaterial) {
    this.geometry.index = shape.index;
    this.geometry.setAttribute("position", shape.getAttribute("position"));
    this.geometry.setAttribute("normal", shape.getAttribute("normal"));
    this.mesh = new THREE.Mesh(this.geometry, material);
    this.mesh.frustumCulled = false;
    this.resize(0);
  }

  /** Gives new arrays of zeros. */
  resize(count: number): void {
    this.place = new Float32Array(count * PER_INSTANCE.place);
    this.tint = new Float32Array(count * PER_INSTANCE.tint);
    this.extra = new Float32Array(count);
    this.follow(this);
  }

  /** Draws this shape wherever `source` draws its own. */
  follow(source: Instances): void {
    this.geometry.dispose();
    for (const name of ["place", "tint", "extra"] as const) {
      const attribute = new THREE.InstancedBufferAttribute(source[name], PER_INSTANCE[name]);
      this.geometry.setAttribute(name, attribute);
    }
    this.geometry.instanceCount = source.extra.length;
    this.mesh.visible = source.extra.length > 0;
  }

  upload(): void {
    this.geometry.getAttribute("place").needsUpdate = true;
    this.geometry.getAttribute("tint").needsUpdate = true;
  }
}

const SHARED = `
  varying vec3 local, facing;
  varying vec4 colour;
  flat varying int detail;
  uniform float floorHeight;`;

/** One for all the layers, so that the floor moves in one place. */
export const floorHeight = { value: 0 };

function material(
  vertex: string,
  fragment: string,
  options: THREE.ShaderMaterialParameters = {},
): THREE.ShaderMaterial {
  return new THREE.ShaderMaterial({
    uniforms: { floorHeight },
    vertexShader: `${SHARED}
      attribute vec4 place, tint;
      attribute float extra;
      void main() {
        local = position; facing = normal; colour = tint; detail = int(extra);
        vec4 seen = modelViewMatrix * vec4(place.xyz + position * place.w, 1.0);
        ${vertex}
        gl_Position = projectionMatrix * seen;
      }`,
    fragmentShader: `${SHARED} void main() { ${fragment} }`,
    ...options,
  });
}

const SEE_THROUGH = { transparent: true, depthWrite: false };
/** Light that adds up toward full brightness without passing it. */
const LIGHT = {
  ...SEE_THROUGH,
  blending: THREE.CustomBlending,
  blendSrc: THREE.OneFactor,
  blendDst: THREE.OneMinusSrcColorFactor,
};

/** The bit of a brick's `extra` that says it has a neighbour across the edge along `axis`. */
export function edgeBit(axis: number, nextIsUp: boolean, lastIsUp: boolean): number {
  return 1 << (axis * 4 + (nextIsUp ? 2 : 0) + (lastIsUp ? 1 : 0));
}

// A frosted case with a lamp inside, shaded where a neighbour makes an inner corner.
const BRICK = `
  vec3 n = normalize(sign(local) * max(abs(local) - 0.42, 0.0)), away = abs(local) * 2.0;
  float open = 1.0;
  for (int axis = 0; axis < 3; axis++) {
    int next = (axis + 1) % 3, last = (axis + 2) % 3;
    int bit = axis * 4 + (local[next] > 0.0 ? 2 : 0) + (local[last] > 0.0 ? 1 : 0);
    float near = max(0.0, 0.5 + 0.5 * min(away[next] * 2.0 - 1.0, away[last] * 2.0 - 1.0));
    open *= 1.0 - 0.42 * float(detail >> bit & 1) * near * near;
  }
  vec3 seen = mat3(viewMatrix) * n;
  float light = 0.62 + 0.24 * n.z + 0.22 * dot(seen, vec3(-0.72, 0.2, 0.66));
  float lamp = colour.a * exp(-11.0 * max(0.0, dot(local, local) - 0.22));
  float gleam = pow(max(0.0, dot(seen, vec3(-0.25, 0.55, 0.8))), 40.0) * (1.0 - n.z * n.z);
  vec3 lit = colour.rgb * light * (0.94 + lamp * 0.3) + 0.17 * lamp * lamp + 0.2 * gleam;
  gl_FragColor = vec4(lit * open, 1.0);`;

export function roundBricks(): Instances {
  return new Instances(new RoundedBoxGeometry(0.95, 0.95, 0.95, 1, 0.05), material("", BRICK));
}

export function plainBricks(): Instances {
  return new Instances(new THREE.BoxGeometry(0.94, 0.94, 0.94), material("", BRICK));
}

const SPOT = `
  float fall = max(0.0, 1.0 - dot(local, local));
  gl_FragColor = vec4(colour.rgb * colour.a * fall * fall * fall, 0.0);`;

/** The air behind a brick, lit by it. */
export function halos(): Instances {
  const vertex = `
    seen = modelViewMatrix * vec4(place.xyz, 1.0);
    seen.xyz += vec3(position.xy * 1.7 * place.w, 0.0) + normalize(seen.xyz) * 1.2;
    colour.a *= 0.1;`;
  return new Instances(new THREE.CircleGeometry(1, 8), material(vertex, SPOT, LIGHT));
}

/** The floor under a brick, lit by it. */
export function pools(): Instances {
  const vertex = `
    float height = place.z - floorHeight;
    float spread = height > 6.0 ? 0.0 : 1.5 + 0.4 * height;
    seen = modelViewMatrix * vec4(place.xy + position.xy * spread, floorHeight, 1.0);
    colour.a *= 0.17 * place.w / (0.8 + height * height);`;
  return new Instances(new THREE.CircleGeometry(1, 8), material(vertex, SPOT, LIGHT));
}

/** A cell's edges, around faces that are barely there. */
export function outlines(onTop: boolean): Instances {
  const fragment = `
    vec3 pixels = (0.5 - abs(local) + abs(facing)) / max(fwidth(local), 1e-5);
    float edge = 1.0 - smoothstep(0.6, 1.8, min(pixels.x, min(pixels.y, pixels.z)));
    gl_FragColor = vec4(colour.rgb, colour.a * (0.04 + 0.96 * edge));`;
  const options = { ...SEE_THROUGH, depthTest: !onTop };
  return new Instances(new THREE.BoxGeometry(), material("", fragment, options));
}

/** A cone that points out of the face numbered `extra`. */
export function arrows(): Instances {
  const vertex = `
    vec3 along = vec3(equal(ivec3(detail / 2), ivec3(0, 1, 2)));
    float sense = detail % 2 == 1 ? 1.0 : -1.0;
    mat3 turn = mat3(along.zxy, along * sense, along.yzx * sense);
    facing = turn * normal;
    seen = modelViewMatrix * vec4(place.xyz + turn * (position + vec3(0.0, 0.78, 0.0)), 1.0);`;
  const fragment = `
    vec3 seen = mat3(viewMatrix) * normalize(facing);
    gl_FragColor = vec4(colour.rgb * (0.8 + 0.25 * dot(seen, vec3(-0.5, 0.6, 0.6))), 1.0);`;
  return new Instances(new THREE.ConeGeometry(0.2, 0.6, 12), material(vertex, fragment));
}

/** The floor's grid, which fades away from the middle. Its one instance gives that and its reach. */
export function grid(): Instances {
  const vertex = `
    facing = place.xyz + position * place.w;
    seen = modelViewMatrix * vec4(facing.xy, floorHeight, 1.0);`;
  const fragment = `
    vec2 pixel = fwidth(facing.xy), gap = abs(fract(facing.xy) - 0.5) / pixel;
    float line = max(0.0, 1.0 - min(gap.x, gap.y)) * min(1.0, 0.12 / max(pixel.x, pixel.y));
    float fall = max(0.0, 1.0 - length(local));
    gl_FragColor = vec4(colour.rgb * fall * (0.07 * fall + 0.24 * line), 0.0);`;
  return new Instances(new THREE.CircleGeometry(1, 24), material(vertex, fragment, LIGHT));
}
