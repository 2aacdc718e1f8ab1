/* Where points fall on the stage. A camera is {zoom, x, y, yaw, pitch}; angles are in degrees. */
(function (map) {
  /** Half the stage's width at zoom 1, where the points reach from -1 to 1. */
  const HALF_EXTENT = 1.1;
  const PAN_LIMIT = 1.25;
  const HOME = Object.freeze({ zoom: 1, x: 0, y: 0, yaw: 0, pitch: 0 });
  const MOST_ZOOM = 1000;

  const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

  /** A layout's coordinates as {flat, dims}. One that was made in the page has them as a list for each row. */
  function packed(layout) {
    layout.dims ??= layout.coords[0].length;
    layout.flat ??= Float64Array.from(layout.coords.flat());
    return layout;
  }

  /** The middle of some points, and the half-width that holds them. In 3-D it is the radius of a sphere. */
  function extentOf(xyz, dims) {
    const centre = [0, 0, 0];
    let radius = 0;
    for (let axis = 0; axis < dims; axis++) {
      let [low, high] = [Infinity, -Infinity];
      for (let at = axis; at < xyz.length; at += 3) {
        if (xyz[at] < low) low = xyz[at];
        if (xyz[at] > high) high = xyz[at];
      }
      centre[axis] = (low + high) / 2;
      radius = Math.max(radius, (high - low) / 2);
    }
    for (let at = 0; dims === 3 && at < xyz.length; at += 3)
      radius = Math.max(radius, Math.hypot(xyz[at] - centre[0], xyz[at + 1] - centre[1], xyz[at + 2] - centre[2]));
    return { centre, radius: radius || 1 };
  }

  /**
   * Rotate a layout, centre it and scale all its axes alike to fit. A 3-D one fits a sphere, so that no
   * rotation takes it off the stage. Returns x, y, z per row, and the function that places any other point.
   */
  function fit({ flat, dims, extent }, rotation) {
    const turned = (values) => {
      const xyz = new Float32Array((values.length / dims) * 3);
      for (let axis = 0; axis < dims; axis++) {
        for (let from = 0; from < dims; from++) {
          const weight = rotation ? rotation[from][axis] : Number(from === axis);
          if (!weight) continue;
          for (let at = from, to = axis; at < values.length; at += dims, to += 3) xyz[to] += values[at] * weight;
        }
      }
      return xyz;
    };
    const xyz = turned(flat);
    const { centre, radius } = extent ?? extentOf(xyz, dims);
    const scaled = (values) => {
      for (let axis = 0; axis < dims; axis++) {
        const middle = centre[axis];
        for (let at = axis; at < values.length; at += 3) values[at] = (values[at] - middle) / radius;
      }
      return values;
    };
    return {
      xyz: scaled(xyz),
      place: (point) => scaled(turned(Array.from({ length: dims }, (_, axis) => point[axis] ?? 0))),
    };
  }

  /** Apply yaw about the vertical axis, then pitch about the horizontal one. */
  function rotate(xyz, { yaw, pitch }) {
    if (!yaw && !pitch) return xyz;
    const [cosYaw, sinYaw, cosPitch, sinPitch] = [yaw, pitch]
      .map((degrees) => (degrees * Math.PI) / 180)
      .flatMap((angle) => [Math.cos(angle), Math.sin(angle)]);
    const rotated = new Float32Array(xyz.length);
    for (let at = 0; at < xyz.length; at += 3) {
      const depth = xyz[at + 2] * cosYaw - xyz[at] * sinYaw;
      rotated[at] = xyz[at] * cosYaw + xyz[at + 2] * sinYaw;
      rotated[at + 1] = xyz[at + 1] * cosPitch - depth * sinPitch;
      rotated[at + 2] = xyz[at + 1] * sinPitch + depth * cosPitch;
    }
    return rotated;
  }

  const pixelsPerUnit = (camera, size) => (size * camera.zoom) / (2 * HALF_EXTENT);

  /** Pixels across and down, and depth, for each row of points that are already rotated. */
  function toPixels(xyz, camera, size) {
    const scale = pixelsPerUnit(camera, size);
    const pixels = new Float32Array(xyz.length);
    for (let at = 0; at < xyz.length; at += 3) {
      pixels[at] = size / 2 + (xyz[at] - camera.x) * scale;
      pixels[at + 1] = size / 2 - (xyz[at + 1] - camera.y) * scale;
      pixels[at + 2] = xyz[at + 2];
    }
    return pixels;
  }

  function fromPixel([across, down], camera, size) {
    const scale = pixelsPerUnit(camera, size);
    return [camera.x + (across - size / 2) / scale, camera.y - (down - size / 2) / scale];
  }

  /** Keep the map on the stage: at zoom 1 it cannot move, and far in its edge can reach the middle. */
  function constrain(camera) {
    const zoom = clamp(camera.zoom, 1, MOST_ZOOM);
    const slack = PAN_LIMIT * (1 - 1 / zoom);
    return {
      zoom,
      x: clamp(camera.x, -slack, slack),
      y: clamp(camera.y, -slack, slack),
      yaw: camera.yaw % 360,
      pitch: clamp(camera.pitch, -90, 90),
    };
  }

  /** Zoom by a factor, and move what lay under one pixel to another. */
  function panZoom(camera, size, from, to, factor = 1) {
    const [x, y] = fromPixel(from, camera, size);
    const zoomed = { ...camera, zoom: clamp(camera.zoom * factor, 1, MOST_ZOOM), x: 0, y: 0 };
    const [offX, offY] = fromPixel(to, zoomed, size);
    return constrain({ ...zoomed, x: x - offX, y: y - offY });
  }

  /** The camera that fills the stage with a box [left, bottom, right, top], with a margin for labels. */
  function framing(camera, [left, bottom, right, top]) {
    const zoom = (1.7 * HALF_EXTENT) / Math.max(right - left, top - bottom, 1e-6);
    return constrain({ ...camera, zoom, x: (left + right) / 2, y: (bottom + top) / 2 });
  }

  const same = (one, other) => Object.keys(HOME).every((key) => Math.abs(one[key] - other[key]) < 1e-9);

  function blendCameras(from, to, share) {
    const mix = (one, other) => one + (other - one) * share;
    const zoom = 1 / mix(1 / from.zoom, 1 / to.zoom);
    return {
      zoom,
      x: mix(from.x, to.x),
      y: mix(from.y, to.y),
      yaw: mix(from.yaw, to.yaw),
      pitch: mix(from.pitch, to.pitch),
    };
  }

  /** The row with the lowest cost, which is given its offset from a pixel. -1 if none costs less than `limit`. */
  function lowestCost(pixels, [across, down], limit, cost) {
    let best = -1;
    for (let at = 0; at < pixels.length; at += 3) {
      const value = cost(pixels[at] - across, pixels[at + 1] - down, at / 3);
      if (value < limit) [limit, best] = [value, at / 3];
    }
    return best;
  }

  map.geometry = {
    HALF_EXTENT,
    HOME,
    clamp,
    packed,
    fit,
    rotate,
    pixelsPerUnit,
    toPixels,
    fromPixel,
    constrain,
    panZoom,
    framing,
    same,
    blendCameras,
    lowestCost,
  };
})((Flatwords.map ??= {}));
