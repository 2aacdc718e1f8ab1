/* Where points fall on the stage. A camera is {zoom, x, y, yaw, pitch}; angles are in degrees. */
(function (map) {
  /** Half the stage's width at zoom 1, where the points reach from -1 to 1. */
  const HALF_EXTENT = 1.1;
  const PAN_LIMIT = 1.25;
  const HOME = Object.freeze({ zoom: 1, x: 0, y: 0, yaw: 0, pitch: 0 });
  const MOST_ZOOM = 200;

  const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

  /**
   * Rotate a layout, centre it and scale all its axes alike to fit. A 3-D one fits a sphere, so that no
   * rotation takes it off the stage. Returns x, y, z per row, and the function that places any other point.
   */
  function fit(coords, rotation) {
    const dims = coords[0].length;
    const rotated = (point) =>
      rotation
        ? point.map((_, axis) => point.reduce((sum, value, from) => sum + value * rotation[from][axis], 0))
        : point;
    const points = coords.map(rotated);
    const centre = [0, 0, 0];
    let radius = 0;
    for (let axis = 0; axis < dims; axis++) {
      let low = Infinity;
      let high = -Infinity;
      for (const point of points) {
        if (point[axis] < low) low = point[axis];
        if (point[axis] > high) high = point[axis];
      }
      centre[axis] = (low + high) / 2;
      radius = Math.max(radius, (high - low) / 2);
    }
    if (dims === 3) {
      for (const [x, y, z] of points)
        radius = Math.max(radius, Math.hypot(x - centre[0], y - centre[1], z - centre[2]));
    }
    radius ||= 1;
    const xyz = new Float32Array(points.length * 3);
    points.forEach((point, row) => {
      for (let axis = 0; axis < dims; axis++) xyz[row * 3 + axis] = (point[axis] - centre[axis]) / radius;
    });
    const place = (point) => centre.map((middle, axis) => ((rotated(point)[axis] ?? 0) - middle) / radius);
    return { xyz, place };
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
