// Bricks on the page's grid, which stays put while the shape is edited. z is up.

export type Cell = readonly [x: number, y: number, z: number];

/** Rows of x, y, z and flags, in the grid's C order, as the engine lists bricks. */
export type Bricks = Int32Array;
export const ROW = 4;

/** A brick with any flag is silent: by the user's hand, or by the fault rate. */
export const SILENCED = 1;
export const FAULTY = 2;

export const MOST_BRICKS = 100_000;
/** No coordinate is further from zero. */
export const REACH = 500;

/** The order is the engine's: -x, +x, -y, +y, -z, +z. */
export const FACES: readonly Cell[] = [
  [-1, 0, 0],
  [1, 0, 0],
  [0, -1, 0],
  [0, 1, 0],
  [0, 0, -1],
  [0, 0, 1],
];

/** Keys rise in C order, and the key of a sum is the sum of the keys. */
export function keyOf([x, y, z]: Cell): number {
  return (x * 1024 + y) * 1024 + z;
}

export function plus(a: Cell, b: Cell): Cell {
  return [a[0] + b[0], a[1] + b[1], a[2] + b[2]];
}

export function countOf(bricks: Bricks): number {
  return bricks.length / ROW;
}

export function cellAt(bricks: Bricks, index: number): Cell {
  return [bricks[index * ROW], bricks[index * ROW + 1], bricks[index * ROW + 2]];
}

export function flagsAt(bricks: Bricks, index: number): number {
  return bricks[index * ROW + 3];
}

export function cellsOf(bricks: Bricks): Cell[] {
  return Array.from({ length: countOf(bricks) }, (_, index) => cellAt(bricks, index));
}

/** From a cell's key to its row. */
export function indexOf(bricks: Bricks): Map<number, number> {
  return new Map(cellsOf(bricks).map((cell, index) => [keyOf(cell), index]));
}

function checkCount(count: number): void {
  if (count > MOST_BRICKS) {
    throw new RangeError(`${count} bricks are more than the page's limit of ${MOST_BRICKS}`);
  }
}

/** Sorts the rows, and keeps the first of those that share a cell. */
export function tidy(rows: Bricks): Bricks {
  checkCount(countOf(rows));
  if (rows.some((value) => Math.abs(value) > REACH)) {
    throw new RangeError(`the shape reaches past the page's limit of ${REACH} bricks a side`);
  }
  const keys = cellsOf(rows).map(keyOf);
  const order = keys.map((_, index) => index).sort((a, b) => keys[a] - keys[b]);
  return rowsOf(
    rows,
    order.filter((row, at) => at === 0 || keys[row] !== keys[order[at - 1]]),
  );
}

function rowsOf(bricks: Bricks, indices: number[]): Bricks {
  const rows = new Int32Array(indices.length * ROW);
  indices.forEach((index, at) => {
    rows.set(bricks.subarray(index * ROW, (index + 1) * ROW), at * ROW);
  });
  return rows;
}

export function only(bricks: Bricks, keep: (cell: Cell, index: number) => boolean): Bricks {
  return rowsOf(
    bricks,
    cellsOf(bricks).flatMap((cell, index) => (keep(cell, index) ? [index] : [])),
  );
}

export function reflag(bricks: Bricks, change: (flags: number, index: number) => number): Bricks {
  return bricks.map((value, at) => (at % ROW === 3 ? change(value, (at - 3) / ROW) : value));
}

export function joined(first: Bricks, second: Bricks): Bricks {
  const rows = new Int32Array(first.length + second.length);
  rows.set(first);
  rows.set(second, first.length);
  return tidy(rows);
}

export function bricksAt(cells: readonly Cell[]): Bricks {
  return tidy(Int32Array.from(cells.flatMap((cell) => [...cell, 0])));
}

export interface Box {
  low: Cell;
  high: Cell;
}

export function boxAround(cells: readonly Cell[]): Box {
  const corner = (pick: (a: number, b: number) => number): Cell =>
    cells.reduce((a, b) => [pick(a[0], b[0]), pick(a[1], b[1]), pick(a[2], b[2])]);
  return { low: corner(Math.min), high: corner(Math.max) };
}

export function holds({ low, high }: Box, cell: Cell): boolean {
  return cell.every((value, axis) => value >= low[axis] && value <= high[axis]);
}

export function cellsIn({ low, high }: Box): Cell[] {
  const [dx, dy, dz] = high.map((value, axis) => value - low[axis] + 1);
  checkCount(dx * dy * dz);
  return Array.from({ length: dx * dy * dz }, (_, at) =>
    plus(low, [Math.floor(at / dz / dy), Math.floor(at / dz) % dy, at % dz]),
  );
}

export function moved(bricks: Bricks, by: Cell): Bricks {
  return bricks.map((value, at) => value + (by[at % ROW] ?? 0));
}
