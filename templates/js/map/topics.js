/* Looking up topics in `points.topics`. A topic's key is "LEVEL-INDEX", as in figures/map/topics.py. */
(function (map) {
  const at = (points, level, index) => ({ ...points.topics[level][index], level, index, key: `${level}-${index}` });

  /** The topic with a key, or undefined. */
  function find(points, key) {
    const [level, index] = (/^(\d)-(\d+)$/.exec(key ?? "") ?? []).slice(1).map(Number);
    return points.topics?.[level]?.[index] && at(points, level, index);
  }

  const ofLevel = (points, level) => (points.topics?.[level] ?? []).map((_, index) => at(points, level, index));
  const children = (points, { level, index }) => ofLevel(points, level + 1).filter(({ parent }) => parent === index);

  /** A topic and those that it is part of, coarsest first. */
  const lineage = (points, topic) =>
    topic.level ? [...lineage(points, at(points, topic.level - 1, topic.parent)), topic] : [topic];

  /** A row's topic at each level, coarsest first. */
  const ofRow = (points, row) =>
    points.topics ? lineage(points, at(points, points.topics.length - 1, points.topicOf[row])) : [];

  /** Returns a test of whether a row is in a topic. */
  function holds(points, { level, index }) {
    const finest = ofLevel(points, points.topics.length - 1);
    const within = finest.map((topic) => lineage(points, topic)[level].index === index);
    return (row) => within[points.topicOf[row]];
  }

  map.topics = { find, ofLevel, children, lineage, ofRow, holds };
})((Flatwords.map ??= {}));
