(() => {
"use strict";
Object.assign((window.flatwordsMessages ??= {}), {"alone.open":"Open in “{site}”","alone.embed.help":"Paste this code into another web page to show the map as it is now.","alone.embed.code":"HTML code for this map","alone.embed.copy":"Copy code","alone.embed.copied":"Code copied","alone.embed.copy_by_hand":"The code is selected. Copy it from the box.","alone.embed.local":"The address in this code works only on this computer. To share the map, publish the site and take the code from there.","figure.loading":"Loading…","figure.load_failed":"This could not be loaded. Check your connection.","figure.retry":"Try again","figure.link_copied":"Link copied","figure.copy_from_address":"Copy it from the address bar","figure.download_failed":"The download failed","noun.word.singular":"word","noun.word.plural":"words","noun.word.a":"a word","noun.text.singular":"text","noun.text.plural":"texts","noun.text.a":"a text","noun.sentence.singular":"sentence","noun.sentence.plural":"sentences","noun.sentence.a":"a sentence","noun.answer.singular":"answer","noun.answer.plural":"answers","noun.answer.a":"an answer","noun.document.singular":"document","noun.document.plural":"documents","noun.document.a":"a document","noun.article.singular":"article","noun.article.plural":"articles","noun.article.a":"an article","noun.product.singular":"product","noun.product.plural":"products","noun.product.a":"a product","noun.point.singular":"point","noun.point.plural":"points","noun.point.a":"a point","noun.dot.singular":"dot","noun.dot.plural":"dots","noun.dot.a":"a dot","noun.data point.singular":"data point","noun.data point.plural":"data points","noun.data point.a":"a data point","noun.any.singular":"{name}","noun.any.plural":"{name}s","noun.any.a":"a {name}","noun.any.a_before_vowel":"an {name}"});
window.flatwordsLocale = {"tag":"en-GB","direction":"ltr","numbers":{"decimal":".","thousands":",","grouping":[3,3],"plus":"+","minus":"−","percent":["","%"]}};
/* exported bindControls */

/** For each macro of figures/controls.html: listens to it, and returns what it allows and how it shows a value. */
const CONTROLS = {
  choice(control, choose) {
    const buttons = [...control.querySelectorAll("button")];
    buttons.forEach((button) => button.addEventListener("click", () => choose(button.value)));
    return {
      allows: (value) => buttons.some((button) => button.value === value),
      show: (value) => buttons.forEach((button) => button.setAttribute("aria-pressed", button.value === value)),
    };
  },

  select(control, choose) {
    const menu = control.querySelector("select");
    menu.addEventListener("change", () => choose(menu.value));
    for (const button of control.querySelectorAll("[data-step]")) {
      button.addEventListener("click", () => {
        const open = [...menu.options].filter((option) => !option.disabled);
        choose(
          open[(open.indexOf(menu.selectedOptions[0]) + Number(button.dataset.step) + open.length) % open.length].value,
        );
      });
    }
    return {
      allows: (value) => [...menu.options].some((option) => option.value === value),
      show: (value) => (menu.value = value),
    };
  },

  slider(control, choose) {
    const input = control.querySelector("input");
    const texts = new Map(JSON.parse(control.dataset.stops));
    const stops = [...texts.keys()];
    input.addEventListener("input", () => choose(stops[input.value]));
    return {
      allows: (value) => texts.has(value),
      show(value) {
        input.value = stops.indexOf(value);
        input.setAttribute("aria-valuetext", texts.get(value));
        control.querySelector("b").textContent = texts.get(value);
      },
    };
  },

  number(control, choose) {
    const input = control.querySelector("input");
    input.addEventListener("input", () => choose(input.value));
    return {
      allows(value) {
        // A range input moves any value that is out of range or between steps, so ask a copy.
        const probe = input.cloneNode();
        probe.value = value;
        return Number(probe.value) === Number(value) && /^-?[\d.]+$/.test(value);
      },
      show(value) {
        input.value = value;
        control.querySelector("b span").textContent = value;
      },
    };
  },

  toggle(control, choose) {
    const box = control.querySelector("input");
    box.addEventListener("change", () => choose(box.checked ? "1" : "0"));
    return { allows: ["0", "1"], show: (value) => (box.checked = value === "1") };
  },
};

function bindControls(root, state) {
  for (const control of root.querySelectorAll("[data-control]")) {
    const { key, initial } = control.dataset;
    const { allows, show } = CONTROLS[control.dataset.control](control, (value) => state.set(key, value));
    state.declare(key, initial, allows);
    state.onChange(() => show(state.get(key)));
    show(state.get(key));
  }
  root.querySelectorAll("fieldset.controls").forEach((bar) => (bar.disabled = false));
}

/* global element, site */
/* exported DOWNLOADS, save */

const LEAST_PNG_WIDTH = 1800;
const PAINT = (
  "fill fill-opacity stroke stroke-width stroke-opacity stroke-dasharray stroke-linecap stroke-linejoin opacity " +
  "paint-order font-family font-size font-style font-weight text-anchor dominant-baseline display visibility"
).split(" ");

/** A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first. */
function csvCell(value) {
  if (typeof value === "number") return String(value);
  const text = Array.isArray(value) ? value.join(", ") : String(value ?? "");
  return `"${text.replace(/^(?=\s*[=+\-@]|[\t\r])/, "'").replaceAll('"', '""')}"`;
}

function csv(rows) {
  const columns = [...new Set(rows.flatMap(Object.keys))];
  const cells = rows.map((row) => new Map(Object.entries(row))).map((row) => columns.map((name) => row.get(name)));
  // Without a byte-order mark, Excel misreads accents.
  return `\ufeff${[columns, ...cells].map((line) => `${line.map(csvCell).join(",")}\r\n`).join("")}`;
}

/** Copies an <svg> of the page with the styles that the page gives it. */
function styledCopy(svg) {
  const copy = svg.cloneNode(true);
  const copies = [copy, ...copy.querySelectorAll("*")];
  [svg, ...svg.querySelectorAll("*")].forEach((node, index) => {
    const style = getComputedStyle(node);
    PAINT.forEach((name) => copies[index].style.setProperty(name, style.getPropertyValue(name)));
  });
  const { width, height } = svg.getBoundingClientRect();
  copy.setAttribute("width", width);
  copy.setAttribute("height", height);
  copy.style.background = getComputedStyle(document.body).backgroundColor;
  return copy;
}

/** Returns SVG text on a background that suits its colours. */
function standalone(picture) {
  if (typeof picture !== "string") return new XMLSerializer().serializeToString(styledCopy(picture));
  const svg = new DOMParser().parseFromString(picture, "image/svg+xml").documentElement;
  // A view drawn on a dark canvas writes its SVG in the dark colours.
  const isDark = site.dark.some(([, dark]) => svg.querySelector(`[fill="${dark}"]`));
  svg.style.background = isDark ? new Map(site.dark).get(site.paper) : site.paper;
  return new XMLSerializer().serializeToString(svg);
}

async function png(picture) {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(standalone(picture))}`;
  await image.decode();
  const width = Math.max(LEAST_PNG_WIDTH, image.width);
  const height = Math.round((width * image.height) / image.width);
  const canvas = element("canvas", { width, height });
  canvas.getContext("2d").drawImage(image, 0, 0, width, height);
  return new Promise((resolve) => canvas.toBlob(resolve));
}

/** For each item of the menu: what it needs a widget to offer, and how that becomes a file. */
const DOWNLOADS = {
  png: { needs: "svg", suffix: "png", type: "image/png", convert: png },
  svg: { needs: "svg", suffix: "svg", type: "image/svg+xml", convert: standalone },
  csv: { needs: "rows", suffix: "csv", type: "text/csv", convert: csv },
  spec: {
    needs: "spec",
    suffix: "vl.json",
    type: "application/json",
    convert: (spec) => JSON.stringify(spec, null, 1),
  },
};

function save(name, content, type) {
  const href = URL.createObjectURL(new Blob([content], { type }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/* exported element, svgElement */

/** Attributes that are null or false are left out. Children that are strings stay text. */
function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (value !== null && value !== undefined && value !== false) node.setAttribute(name, value);
  }
  node.append(...children.flat());
  return node;
}

function element(tag, attributes, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

function svgElement(tag, attributes, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/* global colour, element, load, site */
/* exported loadEmbed */

/** Returns a spec in the colours now in force. Rows of data are left alone: a word may look like a colour. */
function repainted(part) {
  if (typeof part === "string") return colour(part);
  if (Array.isArray(part)) return part.map(repainted);
  if (part === null || typeof part !== "object") return part;
  return Object.fromEntries(
    Object.entries(part).map(([key, value]) => [key, key === "values" ? value : repainted(value)]),
  );
}

/** Resolves to a function that draws a compiled spec in place of an element's children. */
async function loadEmbed(onDrawn) {
  const vega = await load(site.vega);
  return async (target, spec, { renderer = "svg", data = {}, signals = {} } = {}) => {
    const container = element("div", { class: "live" });
    // The style sheet repaints SVG, which keeps downloads light. It cannot reach into a canvas.
    const view = new vega.View(vega.parse(renderer === "svg" ? spec : repainted(spec)), { renderer, container });
    for (const [name, rows] of Object.entries(data)) view.data(name, rows);
    for (const [name, value] of Object.entries(signals)) view.signal(name, value);
    await view.runAsync();
    container.setAttribute("aria-hidden", "true");
    target.replaceChildren(container);
    onDrawn();
    return { view };
  };
}

/*! inflateSync of fflate 0.8.4, cut out and minified with esbuild. Copyright and licence: licences.txt */
var fflate=(()=>{var R=Object.defineProperty;var yr=Object.getOwnPropertyDescriptor;var wr=Object.getOwnPropertyNames;var mr=Object.prototype.hasOwnProperty;var xr=(r,t)=>{for(var n in t)R(r,n,{get:t[n],enumerable:!0})},zr=(r,t,n,a)=>{if(t&&typeof t=="object"||typeof t=="function")for(let e of wr(t))!mr.call(r,e)&&e!==n&&R(r,e,{get:()=>t[e],enumerable:!(a=yr(t,e))||a.enumerable});return r};var Ar=r=>zr(R({},"__esModule",{value:!0}),r);var qr={};xr(qr,{inflateSync:()=>ur});var h=Uint8Array,D=Uint16Array,Mr=Int32Array,er=new h([0,0,0,0,0,0,0,0,1,1,1,1,2,2,2,2,3,3,3,3,4,4,4,4,5,5,5,5,0,0,0,0]),ir=new h([0,0,0,0,1,1,2,2,3,3,4,4,5,5,6,6,7,7,8,8,9,9,10,10,11,11,12,12,13,13,0,0]),Sr=new h([16,17,18,0,8,7,9,6,10,5,11,4,12,3,13,2,14,1,15]),ar=function(r,t){for(var n=new D(31),a=0;a<31;++a)n[a]=t+=1<<r[a-1];for(var e=new Mr(n[30]),a=1;a<30;++a)for(var c=n[a];c<n[a+1];++c)e[c]=c-n[a]<<5|a;return{b:n,r:e}},or=ar(er,2),fr=or.b,Dr=or.r;fr[28]=258,Dr[258]=28;var sr=ar(ir,0),Ur=sr.b,jr=sr.r,Y=new D(32768);for(o=0;o<32768;++o)g=(o&43690)>>1|(o&21845)<<1,g=(g&52428)>>2|(g&13107)<<2,g=(g&61680)>>4|(g&3855)<<4,Y[o]=((g&65280)>>8|(g&255)<<8)>>1;var g,o,I=(function(r,t,n){for(var a=r.length,e=0,c=new D(t);e<a;++e)r[e]&&++c[r[e]-1];var w=new D(t);for(e=1;e<t;++e)w[e]=w[e-1]+c[e-1]<<1;var v;if(n){v=new D(1<<t);var z=15-t;for(e=0;e<a;++e)if(r[e])for(var A=e<<4|r[e],p=t-r[e],i=w[r[e]-1]++<<p,f=i|(1<<p)-1;i<=f;++i)v[Y[i]>>z]=A}else for(v=new D(a),e=0;e<a;++e)r[e]&&(v[e]=Y[w[r[e]-1]++]>>15-r[e]);return v}),B=new h(288);for(o=0;o<144;++o)B[o]=8;var o;for(o=144;o<256;++o)B[o]=9;var o;for(o=256;o<280;++o)B[o]=7;var o;for(o=280;o<288;++o)B[o]=8;var o,hr=new h(32);for(o=0;o<32;++o)hr[o]=5;var o;var Cr=I(B,9,1);var Fr=I(hr,5,1),V=function(r){for(var t=r[0],n=1;n<r.length;++n)r[n]>t&&(t=r[n]);return t},l=function(r,t,n){var a=t/8|0;return(r[a]|r[a+1]<<8)>>(t&7)&n},W=function(r,t){var n=t/8|0;return(r[n]|r[n+1]<<8|r[n+2]<<16)>>(t&7)},Tr=function(r){return(r+7)/8|0},Ir=function(r,t,n){return(t==null||t<0)&&(t=0),(n==null||n>r.length)&&(n=r.length),new h(r.subarray(t,n))};var Br=["unexpected EOF","invalid block type","invalid length/literal","invalid distance","stream finished","no stream handler",,"no callback","invalid UTF-8 data","invalid extra field","date not in range 1980-2099","filename too long","stream finishing","invalid zip data","comment too long"],y=function(r,t,n){var a=new Error(t||Br[r]);if(a.code=r,Error.captureStackTrace&&Error.captureStackTrace(a,y),!n)throw a;return a},Or=function(r,t,n,a){var e=r.length,c=a?a.length:0,w=e*8,v=!n,z=t.i,A=v||z!=2,p=t.f||0,i=t.p||0,f=t.b||0,m=t.l,O=t.d,U=t.m,C=t.n;if(!e||p&&!m)return v?new h(0):n.subarray(0,t.b||0);v&&(n=new h(e*3));var E=function(rr){var tr=n.length;if(rr>tr){var nr=new h(Math.max(tr*2,rr));nr.set(n),n=nr}};do{if(!m){p=l(r,i,1);var G=l(r,i+1,3);if(i+=3,G)if(G==1)m=Cr,O=Fr,U=9,C=5;else if(G==2){var j=l(r,i,31)+257,J=l(r,i+10,15)+4,K=j+l(r,i+5,31)+1;i+=14;for(var F=new h(K),L=new h(19),s=0;s<J;++s)L[Sr[s]]=l(r,i+s*3,7);i+=J*3;for(var Q=V(L),lr=(1<<Q)-1,vr=I(L,Q,1),s=0;s<K;){var X=vr[l(r,i,lr)];i+=X&15;var u=X>>4;if(u<16)F[s++]=u;else{var M=0,Z=0;for(u==16?(Z=3+l(r,i,3),i+=2,M=F[s-1]):u==17?(Z=3+l(r,i,7),i+=3):u==18&&(Z=11+l(r,i,127),i+=7);Z--;)F[s++]=M}}var d=F.subarray(0,j),x=F.subarray(j);U=V(d),C=V(x),m=I(d,U,1),O=I(x,C,1)}else y(1);else{var u=Tr(i)+4,q=r[u-4]|r[u-3]<<8,$=u+q;if($>e){z&&y(0);break}A&&E(f+q),n.set(r.subarray(u,Math.min($,u+n.length-f)),f),t.b=f+=q,t.p=i=$*8,t.f=p;continue}if(i>w){z&&y(0);break}}A&&E(f+131072);for(var cr=(1<<U)-1,pr=(1<<C)-1,P=i;;P=i){var M=m[W(r,i)&cr],S=M>>4;if(i+=M&15,i>w){z&&y(0);break}if(M||y(2),S<256)n[f++]=S;else if(S==256){P=i,m=null;break}else{var k=S-254;if(S>264){var s=S-257,T=er[s];k=l(r,i,(1<<T)-1)+fr[s],i+=T}var H=O[W(r,i)&pr],N=H>>4;H||y(3),i+=H&15;var x=Ur[N];if(N>3){var T=ir[N];x+=W(r,i)&(1<<T)-1,i+=T}if(i>w){z&&y(0);break}A&&E(f+131072);var b=f+k;if(f<x){var _=c-x,gr=Math.min(x,b);for(_+f<0&&y(3);f<gr;++f)n[f]=a[_+f]}for(;f<b;++f)n[f]=n[f-x]}}t.l=m,t.p=P,t.b=f,t.f=p,m&&(p=1,t.m=U,t.d=O,t.n=C)}while(!p&&(A||f<n.length));return f!=n.length&&v?Ir(n,0,f):n.subarray(0,f)};var Zr=new h(0);function ur(r,t){return Or(r,{i:2},t&&t.out,t&&t.dictionary)}var Er=typeof TextDecoder<"u"&&new TextDecoder,Gr=0;try{Er.decode(Zr,{stream:!0}),Gr=1}catch{}return Ar(qr);})();

/* global element, message, urlState */
/* exported embedSnippet, fitToWindow, isolateEmbedded, linkBack */

/*
 * One figure in an iframe. Its address is its own page's with "?embed=ID", so a site needs no further files.
 * css/alone.css lays it out.
 */

const FRAME_HEIGHT = 640;
const SMALLEST_STAGE = 180;
const STAGE_MARGIN = 12;
const ENTITIES = { "&": "&amp;", '"': "&quot;", "<": "&lt;", ">": "&gt;" };
const THIS_COMPUTER = /^(localhost|.*\.localhost|127\.[\d.]+|\[::1\]|)$/;

/** Returns a figure's iframe as HTML `code`, and whether its address `isLocal`, and so of no use to others. */
function embedSnippet(root, state) {
  const address = new URL(document.querySelector("link[rel=canonical]")?.href ?? location.href);
  address.search = new URLSearchParams({ embed: root.id });
  // With an anchor, the browser would scroll the embedding page to the frame.
  address.hash = urlState.link([[root.id, state.departures()]]).hash;
  const attributes = Object.entries({
    src: address.href,
    title: root.querySelector(".figure-body").getAttribute("aria-label"),
    width: "100%",
    height: String(FRAME_HEIGHT),
    loading: "lazy",
    style: "border:0",
  }).map(([name, value]) => `${name}="${value.replace(/[&"<>]/g, (sign) => ENTITIES[sign])}"`);
  return { code: `<iframe ${attributes.join(" ")}></iframe>`, isLocal: THIS_COMPUTER.test(address.hostname) };
}

/** Strips the page down to the figure that its address names, and returns that. An unknown id leaves the page whole. */
function isolateEmbedded() {
  const id = new URLSearchParams(location.search).get("embed");
  const root = [...document.querySelectorAll("figure.figure")].find((figure) => figure.id === id);
  const title = document.querySelector(".wordmark")?.textContent;
  document.documentElement.classList.remove("isolating");
  if (!root || title === undefined) return null;
  const link = element("a", { target: "_blank", rel: "noopener" }, message("alone.open", { site: title }));
  root.classList.add("wide");
  document.documentElement.classList.add("alone", "embedded");
  document.body.replaceChildren(element("main", null, root), element("footer", { class: "link-back" }, link));
  return root;
}

/** Keeps the link under an embedded figure pointing at the same view on the whole page. */
function linkBack(root, state) {
  const update = () => {
    const address = urlState.link([[root.id, state.departures()]], root.id);
    address.search = "";
    document.querySelector(".link-back a").href = address;
  };
  // What a link carries depends on what is on screen, so the figure must react first.
  state.onChange(() => queueMicrotask(update));
  update();
}

/** Keeps a lone map small enough to show in the window together with its score. */
function fitToWindow(root) {
  const [stage, score] = [".map-lone .map-stage", ".map-score"].map((part) => root.querySelector(part));
  if (!stage || !score) return;
  function fit() {
    const [picture, sentence] = [stage, score.parentElement].map((part) => part.getBoundingClientRect());
    const above = picture.top - document.body.getBoundingClientRect().top;
    const below = sentence.top < picture.bottom ? 0 : sentence.bottom - picture.bottom;
    const footer = document.querySelector(".link-back")?.offsetHeight ?? 0;
    const room = innerHeight - above - below - footer - STAGE_MARGIN;
    root.style.setProperty("--stage-room", `${Math.max(SMALLEST_STAGE, Math.floor(room))}px`);
  }
  addEventListener("resize", fit);
  fit();
}

/* global element, fflate, message */
/* exported createLoadStatus, inflated, load, loaded */

const RETRY_DELAYS_MS = [1000, 3000, 10_000];
const loads = new Map();

class LoadError extends Error {}

/** Runs a script once, and resolves to what it gave to `loaded`. Unlike fetch, this works from file://. */
function load(path) {
  const carried = !loads.has(path) && document.querySelector(`script[data-file="${CSS.escape(path)}"]`);
  if (carried) {
    // A figure saved as one file carries its scripts as text. They run as soon as they are attached.
    const script = document.head.appendChild(element("script", null, carried.textContent));
    loads.set(path, Promise.resolve(script.payload));
    [script, carried].forEach((used) => used.remove());
  } else if (!loads.has(path)) {
    const script = element("script", { src: path });
    loads.set(
      path,
      new Promise((resolve, reject) => {
        script.onload = () => resolve(script.payload);
        script.onerror = () => {
          loads.delete(path); // So that a retry makes a new request.
          script.remove();
          reject(new LoadError(`Could not load ${path}`));
        };
      }),
    );
    document.head.append(script);
  }
  return loads.get(path);
}

function loaded(value) {
  document.currentScript.payload = value;
}

/** The value of some JSON that is deflated and in base64. iOS 15 has no decompression of its own. */
function inflated(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return JSON.parse(new TextDecoder().decode(fflate.inflateSync(bytes)));
}

/**
 * Tells the reader when a figure is behind its controls. The figure gets `data-loading` ("pending" or "failed"),
 * and its parts marked `data-result` are veiled under a notice.
 */
function createLoadStatus(root, state) {
  const RESULTS = "[data-result]";
  const body = root.querySelector(".figure-body");
  const text = element("span", { role: "status" });
  const button = element("button", { type: "button" }, message("figure.retry"));
  const notice = body.appendChild(element("div", { class: "load-notice", hidden: "" }, text, button));
  let current = { status: root.dataset.widget ? "pending" : null, stale: RESULTS };

  function show() {
    const { status, stale } = current;
    // The picture drawn at build time is right for as long as the state is the default.
    const outdated = status && (root.hasAttribute("data-ready") || state.departures().size > 0);
    const veiled = outdated ? [...root.querySelectorAll(stale)] : [];
    root.querySelectorAll(".is-stale").forEach((part) => part.classList.toggle("is-stale", veiled.includes(part)));
    veiled.forEach((part) => part.classList.add("is-stale"));
    root.querySelectorAll("[data-download]").forEach((item) => (item.disabled = Boolean(status)));
    notice.hidden = !outdated && status !== "failed";
    button.hidden = status !== "failed";
    if (notice.hidden) {
      delete root.dataset.loading;
      text.textContent = "";
      return;
    }
    root.dataset.loading = status;
    text.textContent = status === "failed" ? message("figure.load_failed") : message("figure.loading");
    // Measuring lays the page out, and data that is at hand comes before the next frame.
    requestAnimationFrame(() => notice.hidden || placeNotice(current.stale));
  }

  function placeNotice(stale) {
    const part = [...root.querySelectorAll(stale)].find((each) => each.offsetHeight) ?? body;
    const [box, frame] = [part, body].map((each) => each.getBoundingClientRect());
    notice.style.top = `${box.top - frame.top + Math.min(box.height, 300) / 2}px`;
    notice.style.left = `${box.left - frame.left + box.width / 2}px`;
  }

  /**
   * Resolves to the result of `task`, an async function that loads files, or to null if a later request has
   * replaced this one. A failed load is retried: a few times unasked, on coming online, and by the button.
   * `stale` selects the parts that are out of date meanwhile.
   */
  async function request(task, { stale = RESULTS } = {}) {
    current.retry?.();
    const own = (current = { status: "pending", stale });
    for (let attempt = 0; own === current; attempt++) {
      show();
      try {
        const result = await task();
        if (own !== current) break;
        own.status = null;
        show();
        return result;
      } catch (error) {
        if (own !== current) break;
        own.status = "failed";
        show();
        if (!(error instanceof LoadError)) throw error;
        await new Promise((resolve) => {
          own.retry = resolve;
          if (attempt < RETRY_DELAYS_MS.length) setTimeout(resolve, RETRY_DELAYS_MS[attempt]);
        });
      }
    }
    return null;
  }

  /** For a failure that only reloading the page can mend, such as a widget's own script not arriving. */
  function fail() {
    current = { status: "failed", stale: RESULTS };
    show();
  }

  button.addEventListener("click", () => {
    if (!current.retry) return location.reload();
    current.status = "pending";
    current.retry();
  });
  addEventListener("online", () => current.retry?.());
  state.onChange(() => current.status && show());
  return { request, fail, show };
}

/* global format */
/* exported message, messageParts */

/** Returns a form of a noun: its own, or its gender's, or else the pattern for any noun. See catalogues.py. */
function nounForm(noun, form) {
  const entries = window.flatwordsMessages;
  const names = (key) => /^noun\..*\.singular$/.test(key) && entries[key] === noun;
  const singular = `noun.${noun}.singular`;
  const found = singular in entries ? singular : (Object.keys(entries).find(names) ?? "noun.any.singular");
  const key = found.replace(/\.singular$/, "");
  const vowel = key === "noun.any" && /^[aeio]/i.test(noun) ? "_before_vowel" : "";
  const gender = entries[`${key}.gender`];
  const text = entries[`${key}.${form}${vowel}`] ?? entries[`${key}.${form}`] ?? entries[`gender.${gender}.${form}`];
  return (text ?? entries[found]).split("{name}").join(noun);
}

const pluralRules = {};

function pluralForm(forms, count) {
  if (!Number.isInteger(count)) return forms.other;
  const { tag } = window.flatwordsLocale;
  pluralRules[tag] ??= new Intl.PluralRules(tag);
  return forms[`=${count}`] || forms[pluralRules[tag].select(count)] || forms.other;
}

/** Returns a message as a list of strings and values, so that a value may be an element. See messages.py. */
function messageParts(key, values = {}) {
  // The build starts each script with the entries that it names, which here are the tables "noun." and "gender.".
  const entry = window.flatwordsMessages[key];
  if (entry === undefined) throw new Error(`There is no message "${key}"`);
  const text = typeof entry === "string" ? entry : pluralForm(entry, values.count);
  return text.split(/\{([^{}]+)\}/).flatMap((part, index) => {
    if (index % 2 === 0) return part;
    const [name, form = "singular"] = part.split(".");
    const value = values[name === "Noun" ? "noun" : name];
    if (value === undefined) throw new Error(`The message "${key}" needs a value for "${name}"`);
    if (name === "noun") return nounForm(value, form);
    if (name === "Noun") return nounForm(value, form).replace(/^./u, (first) => first.toUpperCase());
    const shown = name === "count" && Number.isInteger(value) ? format.number(value, 0) : value;
    // Isolated, so that a value that runs the other way does not reorder the words around it.
    return window.flatwordsLocale.direction === "rtl" ? ["\u2068", shown, "\u2069"] : [shown];
  });
}

/** Returns a message as plain text, with its placeholders filled. */
function message(key, values) {
  return messageParts(key, values).join("");
}

/* exported format */

/** flatwords/formatting.py, for numbers worked out in the page. tests/cases/numbers.json holds the two together. */
const format = {
  rounded(value, decimals) {
    const steps = Math.floor(Math.abs(value) * 10 ** decimals + 0.5 + 1e-9);
    return (value < 0 ? 0 - steps : steps) / 10 ** decimals;
  },

  /** The marks come from the build: a browser's own may be older, and a number must read as it does in the prose. */
  number(value, decimals = 2, prefix = "") {
    const { decimal, thousands, grouping, minus } = window.flatwordsLocale.numbers;
    const rounded = format.rounded(value, decimals);
    const [whole, ...fraction] = Math.abs(rounded).toFixed(decimals).split(".");
    const gaps = new RegExp(`\\B(?=(\\d{${grouping[1]}})*\\d{${grouping[0]}}$)`, "g");
    return (rounded < 0 ? minus : "") + prefix + [whole.replace(gaps, thousands), ...fraction].join(decimal);
  },

  /** The value of a text that `number` wrote. */
  parse(text) {
    const { decimal, thousands, minus } = window.flatwordsLocale.numbers;
    return Number(text.replace(minus, "-").replaceAll(thousands, "").replace(decimal, "."));
  },

  percent(value, decimals = 0) {
    const [before, after] = window.flatwordsLocale.numbers.percent;
    return format.number(100 * value, decimals, before) + after;
  },

  smallNumber(value) {
    let decimals = 1;
    while (value && Math.abs(value) < 0.95 / 10 ** decimals) decimals++;
    return format.number(value, decimals);
  },
};

/* exported site, darkScheme, colour, reducedMotion */

/** What the build tells the scripts: `vega`, the path of the library, and `dark`, pairs of light and dark colours. */
const site = JSON.parse(document.getElementById("site-settings").textContent);

const darkScheme = matchMedia("screen and (prefers-color-scheme: dark)");
const darkTwins = new Map(site.dark);

function colour(light) {
  return (darkScheme.matches && darkTwins.get(light)) || light;
}

function reducedMotion() {
  return matchMedia("(prefers-reduced-motion: reduce)").matches;
}

// The contents and download menus close on Escape, and on a tap anywhere but their own button.
const openMenus = () => document.querySelectorAll("details.popup[open]");

document.addEventListener("click", (event) => {
  for (const menu of openMenus()) menu.open = menu.firstElementChild.contains(event.target);
});

document.addEventListener("keydown", (event) => {
  if (event.key !== "Escape") return;
  for (const menu of openMenus()) {
    menu.open = false;
    menu.firstElementChild.focus();
  }
});

// Folds are opened for printing, and closed again after it.
addEventListener("beforeprint", () => {
  const folds = [...document.querySelectorAll("details.fold:not([open])")];
  folds.forEach((fold) => (fold.open = true));
  addEventListener("afterprint", () => folds.forEach((fold) => (fold.open = false)), { once: true });
});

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

/* global DOWNLOADS, element, embedSnippet, message, save, urlState */
/* exported bindToolbar */

const MESSAGE_MS = 4000;

/** Makes a button open a panel with the figure's iframe, which follows the view for as long as it is open. */
function bindEmbedButton(button, root, state) {
  const code = element("textarea", { readonly: "", rows: 4, dir: "ltr", "aria-label": message("alone.embed.code") });
  const copy = element("button", { type: "button" }, message("alone.embed.copy"));
  const status = element("span", { role: "status" });
  const warning = element("p", { class: "embed-warning" }, message("alone.embed.local"));
  const parts = [element("p", null, message("alone.embed.help")), code, warning, element("p", null, copy, status)];
  const panel = element("div", { class: "embed-panel" }, parts);

  function update() {
    const snippet = embedSnippet(root, state);
    code.value = snippet.code;
    warning.hidden = !snippet.isLocal;
    status.textContent = "";
  }

  button.addEventListener("click", () => {
    update();
    if (panel.isConnected) panel.remove();
    else button.parentElement.after(panel);
    button.setAttribute("aria-expanded", panel.isConnected);
    if (panel.isConnected) panel.scrollIntoView({ block: "nearest" });
  });
  copy.addEventListener("click", async () => {
    update();
    code.select();
    try {
      await navigator.clipboard.writeText(code.value);
      status.textContent = message("alone.embed.copied");
    } catch {
      status.textContent = message("alone.embed.copy_by_hand");
    }
  });
  state.onChange(() => panel.isConnected && queueMicrotask(update));
}

/** Works the buttons under a figure. Returns `offer`, which fills the download menu. */
function bindToolbar(root, state) {
  const toolbar = root.querySelector(".toolbar");
  const status = toolbar.querySelector("[role=status]");
  const buttons = toolbar.querySelectorAll("[data-download]");
  const offers = {};
  let timer;

  function say(text) {
    status.textContent = text;
    clearTimeout(timer);
    timer = setTimeout(() => (status.textContent = ""), MESSAGE_MS);
  }

  toolbar.querySelector("[data-copy-link]")?.addEventListener("click", async () => {
    const link = urlState.link([[root.id, state.departures()]]);
    link.hash ||= root.id;
    try {
      await navigator.clipboard.writeText(link.href);
      say(message("figure.link_copied"));
    } catch {
      // Pages served over plain HTTP have no clipboard.
      urlState.write(link);
      say(message("figure.copy_from_address"));
    }
  });

  const embedButton = toolbar.querySelector("[data-embed]");
  if (embedButton) bindEmbedButton(embedButton, root, state);

  for (const button of buttons) {
    const { needs, suffix, type, convert } = DOWNLOADS[button.dataset.download];
    button.addEventListener("click", async () => {
      try {
        save(`${root.id}.${suffix}`, await convert(await offers[needs]()), type);
      } catch (error) {
        say(message("figure.download_failed"));
        throw error;
      }
    });
  }

  function offer(more) {
    Object.assign(offers, more);
    buttons.forEach((button) => (button.hidden = !offers[DOWNLOADS[button.dataset.download].needs]));
    toolbar.querySelector("details").classList.add("offered");
  }

  toolbar.classList.add("working");
  return offer;
}

/* exported urlState */

/** The URL's fragment: an optional anchor, then figures' state, as in "#heading&figure.word=king". */
const urlState = (() => {
  // Safari throws after 100 calls of replaceState in 30 seconds. These allow at most 40 + 30000 / 600 = 90.
  const WINDOW_MS = 30_000;
  const UNTHROTTLED_WRITES = 40;
  const THROTTLE_MS = 600;
  let writeTimes = [];
  let timer;

  /** Returns the `anchor`, if any, and `figures`: a Map from id to a Map of values, in the URL's order. */
  function read() {
    const parts = location.hash.slice(1).split("&");
    const [anchor] = parts[0].includes("=") ? [] : new URLSearchParams(parts.shift()).keys();
    const figures = new Map();
    for (const [name, value] of new URLSearchParams(parts.join("&"))) {
      const dot = name.lastIndexOf(".");
      if (dot < 0) continue;
      const id = name.slice(0, dot);
      figures.set(id, (figures.get(id) ?? new Map()).set(name.slice(dot + 1), value));
    }
    return { anchor, figures };
  }

  /** Returns a URL that restores some [id, values] pairs. It opens at the anchor, or else at the first figure. */
  function link(figures, anchor) {
    const pairs = figures.flatMap(([id, values]) => [...values].map(([key, value]) => [`${id}.${key}`, value]));
    const url = new URL(location.href);
    url.hash = [anchor && encodeURIComponent(anchor), String(new URLSearchParams(pairs))].filter(Boolean).join("&");
    return url;
  }

  /** Replaces the current history entry's URL, and marks the entry as visited. */
  function write(url) {
    if (location.protocol === "about:") return; // A notebook's frame has no address to change.
    clearTimeout(timer);
    const now = performance.now();
    writeTimes = writeTimes.filter((time) => now - time < WINDOW_MS);
    const wait = writeTimes.length < UNTHROTTLED_WRITES ? 0 : writeTimes[0] + THROTTLE_MS - now;
    if (wait > 0) return void (timer = setTimeout(write, wait, url));
    writeTimes.unshift(now);
    history.replaceState({ visited: true }, "", url);
  }

  /** Whether the reader came by Back, Forward or a reload, and not by following a link. */
  const isRevisit = () => Boolean(history.state?.visited);

  return { read, link, write, isRevisit };
})();

/* global bindControls, bindToolbar, colour, createLoadStatus, createState, darkScheme, element, fitToWindow,
   format, inflated, isolateEmbedded, linkBack, load, loadEmbed, loaded, message, messageParts, reducedMotion, svgElement, urlState */

/** How near the viewport a figure comes before it mounts. */
const MOUNT_MARGIN = "400px";

/** Every figure of the page by its id, the one last touched first. */
let figures = new Map();
const widgetNames = new Set();

function writeUrl(anchor) {
  urlState.write(
    urlState.link(
      [...figures].map(([id, { state }]) => [id, state.departures()]),
      anchor,
    ),
  );
}

function onTouched(id) {
  figures = new Map([[id, figures.get(id)], ...figures]);
  // Waits for the figure to react, as what is on screen decides what the link carries.
  queueMicrotask(writeUrl);
}

/** Opens the folds around a link's target and, unless the browser remembers the reader's place, scrolls to it. */
function reveal({ anchor, figures: linked }) {
  const target = [anchor, ...linked.keys()].map((id) => id && document.getElementById(id)).find(Boolean);
  for (let part = target; part; part = part.parentElement) if (part.matches("details")) part.open = true;
  if (!urlState.isRevisit()) target?.scrollIntoView({ behavior: "instant" });
}

async function mountFigure({ root, state, offer, status }, mount) {
  const inline = root.querySelector("script.figure-data");
  await mount({
    root,
    state,
    load,
    offer,
    data: await status.request(() => (inline ? JSON.parse(inline.textContent) : load(root.dataset.src))),
    request: status.request,
    vega: () => loadEmbed(() => root.setAttribute("data-live", "")),
    onTheme: (listener) => darkScheme.addEventListener("change", listener),
    action(name, handler) {
      root.addEventListener("click", (event) => {
        if (event.target.closest("[data-action]")?.dataset.action === name) handler(event);
      });
    },
  });
  root.setAttribute("data-ready", "");
}

function whenNear(root) {
  return new Promise((resolve) => {
    const observer = new IntersectionObserver(
      (entries) => {
        if (!entries.some((entry) => entry.isIntersecting)) return;
        observer.disconnect();
        resolve();
      },
      { rootMargin: MOUNT_MARGIN },
    );
    observer.observe(root);
  });
}

function widget(name, mount) {
  widgetNames.add(name);
  for (const figure of figures.values()) {
    if (figure.root.dataset.widget !== name) continue;
    whenNear(figure.root)
      .then(() => mountFigure(figure, mount))
      .catch((error) => {
        figure.status.fail();
        throw error;
      });
  }
}

function start() {
  const linked = urlState.read();
  const embedded = isolateEmbedded();
  // Within a frame, scrolling to a figure would scroll the page around the frame too.
  const isAlone = document.documentElement.classList.contains("alone");
  if (!isAlone) reveal(linked);
  for (const root of document.querySelectorAll("figure.figure")) {
    const isMounted = () => root.hasAttribute("data-ready");
    const state = createState(linked.figures.get(root.id), () => onTouched(root.id), isMounted);
    bindControls(root, state);
    const status = createLoadStatus(root, state);
    figures.set(root.id, { root, state, status, offer: bindToolbar(root, state) });
    if (!root.dataset.widget) root.setAttribute("data-ready", "");
    if (root === embedded) linkBack(root, state);
    if (isAlone) fitToWindow(root);
    status.show();
  }
  urlState.write(location.href);
  // In Contents, the link to this very page would reload it without its figures' state.
  document.querySelector("a[aria-current=page]")?.setAttribute("href", "#top");

  addEventListener("hashchange", () => {
    const next = urlState.read();
    const isPlainAnchor = next.anchor && !next.figures.size && !urlState.isRevisit();
    if (!isPlainAnchor) figures.forEach(({ state }, id) => state.restore(next.figures.get(id)));
    if (!isAlone) reveal(next);
    if (isPlainAnchor) writeUrl(next.anchor);
    else urlState.write(location.href);
  });
  addEventListener("load", () => {
    for (const { root, status } of figures.values()) {
      if (root.dataset.widget && !widgetNames.has(root.dataset.widget)) status.fail();
    }
  });
}

window.Flatwords = {
  widget, loaded, inflated, element, format, svg: svgElement, colour, reducedMotion, message, messageParts,
};
start();

})();
