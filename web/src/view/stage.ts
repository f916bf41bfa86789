// The 3D view: its camera, its floor and its marks. It draws only when something has changed.
import * as THREE from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { type Box, boxAround, type Cell, cellsOf, FACES } from "../cells.ts";
import { rgbOf } from "../colours.ts";
import type { Frame } from "../protocol.ts";
import { BrickView, type Hit } from "./bricks.ts";
import { floorHeight, grid, outlines } from "./layers.ts";

const BACKGROUND = 0x0c0f17;
const RAISED = 0.05;
const FIELD_OF_VIEW = 30;
/** The camera backs off once the shape reaches this many times as far as what it framed. */
const OUTGROWN = 1.3;
const VIEWPOINT = new THREE.Vector3(0.7, 0.58, 0.42).normalize();

/** A cell that is pointed out, with the reach of a tool around it. */
export interface Mark {
  cell: Cell;
  colour: number;
  side: number;
  round?: boolean;
}

export class Stage {
  private readonly renderer: THREE.WebGLRenderer;
  private readonly scene = new THREE.Scene();
  private readonly camera = new THREE.PerspectiveCamera(FIELD_OF_VIEW, 1, 0.5, 10_000);
  private readonly controls: OrbitControls;
  private readonly bricks = new BrickView();
  private readonly floor = grid();
  private readonly marks = outlines(true);
  private readonly ball = new THREE.Mesh(
    new THREE.SphereGeometry(0.5, 32, 16),
    new THREE.MeshBasicMaterial({ transparent: true, opacity: 0.3, depthTest: false }),
  );
  private readonly calm = matchMedia("(prefers-reduced-motion: reduce)");
  private box: Box = { low: [0, 0, 0], high: [0, 0, 0] };
  private framed = new THREE.Sphere();
  private last: Frame | null = null;
  private marked = "";
  private pending = false;
  private drawnAt = 0;

  constructor(readonly canvas: HTMLCanvasElement) {
    this.renderer = new THREE.WebGLRenderer({ canvas, antialias: true });
    this.renderer.setClearColor(BACKGROUND);
    this.camera.up.set(0, 0, 1);
    this.controls = new OrbitControls(this.camera, canvas);
    this.controls.minDistance = 3;
    this.controls.maxDistance = 4000;
    this.controls.addEventListener("change", () => this.redraw());
    this.floor.resize(1);
    this.marks.mesh.renderOrder = 1;
    this.ball.renderOrder = 1;
    this.ball.visible = false;
    this.scene.add(this.floor.mesh, this.bricks.group, this.marks.mesh, this.ball);
    canvas.addEventListener("webglcontextrestored", () => this.redraw());
    new ResizeObserver(() => this.resize()).observe(canvas);
    this.resize();
  }

  private resize(): void {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const before = this.distanceToFit();
    this.renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
    this.renderer.setSize(width, height, false);
    // Perspective pushes a shape's near foot down, toward the controls.
    this.camera.setViewOffset(width, height, 0, RAISED * height, width, height);
    this.orbit(0, 0, this.distanceToFit() / before);
    this.redraw();
  }

  show(frame: Frame): void {
    if (frame.revision !== this.last?.revision) {
      this.box = boxAround([...cellsOf(frame.scene.bricks), ...cellsOf(frame.missing)]);
      floorHeight.value = this.box.low[2] - 0.5;
    }
    if (frame.showing !== this.last?.showing) {
      this.frameAll(VIEWPOINT);
    } else if (this.outgrown()) {
      this.frameAll();
    }
    this.last = frame;
    if (this.bricks.show(frame)) {
      this.redraw();
    }
  }

  private sphere(): THREE.Sphere {
    const [low, high] = [this.box.low, this.box.high].map((cell) => new THREE.Vector3(...cell));
    const sphere = new THREE.Box3(low, high)
      .expandByScalar(0.5)
      .getBoundingSphere(new THREE.Sphere());
    sphere.radius = Math.max(sphere.radius, 5.5);
    return sphere;
  }

  private distanceToFit(): number {
    const half = Math.tan(THREE.MathUtils.degToRad(FIELD_OF_VIEW / 2));
    return this.sphere().radius / (half * Math.min(0.76, 0.9 * this.camera.aspect));
  }

  private outgrown(): boolean {
    const { center, radius } = this.sphere();
    return center.distanceTo(this.framed.center) + radius > OUTGROWN * this.framed.radius;
  }

  /** Brings the whole shape into view, from a direction or else from the present one. */
  frameAll(from = this.camera.position.clone().sub(this.controls.target).normalize()): void {
    this.framed = this.sphere();
    const { center, radius } = this.framed;
    this.controls.target.copy(center);
    this.camera.position.copy(center).addScaledVector(from, this.distanceToFit());
    this.controls.update();
    this.floor.place.set([center.x, center.y, 0, radius * 2.4]);
    this.floor.tint.set([...rgbOf(0x8ea6e6), 1]);
    this.floor.upload();
    this.redraw();
  }

  /** Turns by two angles, and multiplies the distance. */
  orbit(around: number, down: number, scale: number): void {
    const { x, y, z } = this.camera.position.clone().sub(this.controls.target);
    const polar = new THREE.Spherical().setFromCartesianCoords(y, z, x);
    polar.set(polar.radius * scale, polar.phi + down, polar.theta + around).makeSafe();
    const turned = new THREE.Vector3().setFromSpherical(polar);
    this.camera.position.set(turned.z, turned.x, turned.y).add(this.controls.target);
    this.controls.update();
  }

  /** The steps along the floor's grid that look most like "right" and "away". */
  bearings(): { right: Cell; away: Cell } {
    const side = new THREE.Vector3().setFromMatrixColumn(this.camera.matrixWorld, 0);
    const along = (cell: Cell): number => side.x * cell[0] + side.y * cell[1];
    const right = FACES.reduce((best, cell) => (along(cell) > along(best) ? cell : best));
    return { right, away: [-right[1], right[0], 0] };
  }

  hit({ clientX, clientY }: MouseEvent): Hit | null {
    const { left, top, width, height } = this.canvas.getBoundingClientRect();
    const caster = new THREE.Raycaster();
    const point = new THREE.Vector2((clientX - left) / width, (top - clientY) / height);
    this.camera.updateMatrixWorld();
    caster.setFromCamera(point.multiplyScalar(2).add({ x: -1, y: 1 }), this.camera);
    return this.bricks.hit(caster.ray);
  }

  mark(marks: Mark[]): void {
    const marked = JSON.stringify(marks);
    if (marked === this.marked) {
      return;
    }
    this.marked = marked;
    this.marks.resize(marks.length);
    this.ball.visible = false;
    marks.forEach(({ cell, colour, side, round }, at) => {
      this.marks.place.set([...cell, round ? 1 : side], at * 4);
      this.marks.tint.set([...rgbOf(colour), 0.95], at * 4);
      if (round) {
        this.ball.visible = true;
        this.ball.position.set(...cell);
        this.ball.scale.setScalar(side);
        this.ball.material.color.set(colour);
      }
    });
    this.redraw();
  }

  private redraw(): void {
    if (this.pending) {
      return;
    }
    this.pending = true;
    this.drawnAt = performance.now();
    requestAnimationFrame(() => {
      const seconds = Math.max(performance.now() - this.drawnAt, 1000 / 120) / 1000;
      this.pending = false;
      if (this.bricks.ease(this.calm.matches ? Infinity : seconds)) {
        this.redraw();
      }
      this.renderer.render(this.scene, this.camera);
    });
  }
}
