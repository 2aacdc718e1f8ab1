/* exported createState */

/** A figure's state: strings by key. Whatever a link brings is checked each time it is read. */
function createState(linked, onSet, isMounted) {
  const rules = new Map();
  const listeners = [];
  const conditions = new Map();
  let values = new Map(linked);

  function get(key) {
    const rule = rules.get(key);
    const value = values.get(key);
    return value !== undefined && (rule?.allows(value) ?? true) ? value : rule?.initial;
  }

  /** Moves to new values, and returns the keys that now read differently. */
  function adopt(next) {
    const keys = [...new Set([...values.keys(), ...next.keys()])];
    const before = keys.map(get);
    values = next;
    return new Set(keys.filter((key, index) => get(key) !== before[index]));
  }

  function announce(changed) {
    if (changed.size) listeners.forEach((listener) => listener(changed));
  }

  return {
    get,
    declare(key, initial, allowed = () => true) {
      const allows = Array.isArray(allowed) ? (value) => allowed.includes(value) : allowed;
      rules.set(key, { initial: String(initial), allows });
    },
    /** Takes a key and a value, or an object of them. A null value goes back to the default. */
    set(key, value) {
      const next = new Map(values);
      for (const [name, given] of typeof key === "string" ? [[key, value]] : Object.entries(key)) {
        if (given === null || given === undefined) next.delete(name);
        else next.set(name, String(given));
      }
      const changed = adopt(next);
      if (changed.size) onSet();
      announce(changed);
    },
    onChange: (listener) => void listeners.push(listener),
    restore: (next) => announce(adopt(new Map(next))),
    /** Keeps some keys out of links unless `isShown()`, that is, unless their values are on screen. */
    linkOnlyIf: (keys, isShown) => keys.forEach((key) => conditions.set(key, isShown)),
    /** What a link must carry: the values on screen that differ from their defaults. Mounting declares all keys. */
    departures: () =>
      new Map(
        [...values.keys()]
          .filter((key) => get(key) !== rules.get(key)?.initial && (conditions.get(key)?.() ?? true))
          .filter((key) => rules.has(key) || !isMounted())
          .map((key) => [key, get(key)]),
      ),
  };
}
