import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { boundsFor, type Displays, type Places, remember } from '../../main/app/placement.ts';

const laptop = { id: 1, workArea: { x: 0, y: 25, width: 1440, height: 875 } };
const monitor = { id: 2, workArea: { x: -2560, y: -200, width: 2560, height: 1440 } };
const both: Displays = [laptop, monitor];
const strip = (x: number, y: number) => ({ ...boundsFor('strip', [], both), x, y });

describe('placement', () => {
  it('starts near the top right of the primary display', () => {
    expect(boundsFor('strip', [], both)).toEqual({ x: 1064, y: 73, width: 360, height: 44 });
  });

  it.each([
    ['top left', strip(20, 45), { x: 20, y: 45 }],
    ['top right', strip(1060, 45), { x: 1020, y: 45 }],
    ['bottom left', strip(20, 836), { x: 20, y: 260 }],
    ['bottom right', strip(1060, 836), { x: 1020, y: 260 }],
  ])('grows from the %s corner', (_corner, dragged, panel) => {
    expect(boundsFor('panel', remember(dragged, [], both), both)).toMatchObject(panel);
  });

  it('comes back when its display goes, and returns with it', () => {
    const [onLaptop, onMonitor] = [strip(100, 700), strip(-2000, 0)];
    const places = remember(onMonitor, remember(onLaptop, [], both), both);
    expect(boundsFor('strip', places, [laptop])).toEqual(onLaptop);
    expect(boundsFor('strip', places, both)).toEqual(onMonitor);
  });

  it('goes to the primary display when it knows none that is connected', () => {
    expect(boundsFor('strip', remember(strip(-2000, 0), [], both), [laptop])).toEqual(boundsFor('strip', [], both));
  });

  it('forgets the displays that it has not seen for longest', () => {
    let places: Places = [];
    for (let id = 0; id < 20; id++) places = remember(strip(0, 25), places, [{ ...laptop, id }]);
    expect(places.map(({ display }) => display)).toEqual([19, 18, 17, 16, 15, 14, 13, 12]);
  });

  const coordinate = fc.integer({ min: -6000, max: 6000 });
  const side = fc.integer({ min: 200, max: 4000 });
  const workArea = fc.record({ x: coordinate, y: coordinate, width: side, height: side });

  it('lies wholly on the display, wherever it was dragged and however the display has changed', () => {
    const size = fc.constantFrom('strip', 'panel', 'wide' as const);
    const property = fc.property(coordinate, coordinate, size, workArea, (x, y, size, area) => {
      const box = boundsFor(size, remember(strip(x, y), [], both), [{ id: 1, workArea: area }]);
      expect(box.x).toBeGreaterThanOrEqual(area.x);
      expect(box.y).toBeGreaterThanOrEqual(area.y);
      expect(box.x + box.width).toBeLessThanOrEqual(area.x + area.width);
      expect(box.y + box.height).toBeLessThanOrEqual(area.y + area.height);
    });
    return fc.assert(property, { seed: 1, numRuns: 500 });
  });

  it('stays exactly where it was dropped', () => {
    const property = fc.property(fc.nat(2560 - 360), fc.nat(1440 - 44), (right, down) => {
      const dropped = strip(-2560 + right, -200 + down);
      expect(boundsFor('strip', remember(dropped, [], both), both)).toEqual(dropped);
    });
    return fc.assert(property, { seed: 1 });
  });
});
