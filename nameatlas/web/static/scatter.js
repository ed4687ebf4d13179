// A scatter plot on a canvas: 20,000 dots pan and zoom smoothly there, even without WebGL.

const LABEL_CELL = { width: 150, height: 64 };
const MOST_ZOOM = 80;
const HOVER_REACH = 12;
const PAN_KEYS = { ArrowLeft: [60, 0], ArrowRight: [-60, 0], ArrowUp: [0, 60], ArrowDown: [0, -60] };
const ZOOM_KEYS = { "+": 1.5, "=": 1.5, "-": 1 / 1.5 };

// `dots` have x and y from -1 to 1, a colour and a name, and come in order of importance.
export class Scatter {
  view = { x: 0, y: 0, zoom: 1 };
  marked = null;
  isLit = () => true;

  constructor(canvas, dots, { onHover, onPick }) {
    Object.assign(this, { canvas, dots, onHover });
    new ResizeObserver(() => this.draw()).observe(canvas);
    this.followPointer(onHover, onPick);
    canvas.onwheel = (event) => {
      event.preventDefault();
      this.zoom(Math.exp(-event.deltaY / 400), event.offsetX, event.offsetY);
    };
    canvas.onkeydown = (event) => {
      if (event.ctrlKey || event.metaKey) return;
      if (event.key in PAN_KEYS) this.pan(...PAN_KEYS[event.key]);
      else if (event.key in ZOOM_KEYS) this.zoom(ZOOM_KEYS[event.key]);
      else return;
      event.preventDefault();
    };
  }

  followPointer(onHover, onPick) {
    let last = null;
    let travelled = 0;
    this.canvas.onpointerdown = (event) => {
      this.canvas.setPointerCapture(event.pointerId);
      [last, travelled] = [event, 0];
    };
    this.canvas.onpointermove = (event) => {
      onHover(last ? null : this.dotAt(event), event);
      if (last?.pointerId !== event.pointerId) return;
      const [right, down] = [event.clientX - last.clientX, event.clientY - last.clientY];
      [last, travelled] = [event, travelled + Math.hypot(right, down)];
      this.pan(right, down);
    };
    this.canvas.onpointerup = (event) => {
      const dot = travelled < 5 && this.dotAt(event);
      last = null;
      if (dot) onPick(dot);
    };
    this.canvas.onpointercancel = () => (last = null);
    this.canvas.onpointerleave = () => onHover(null);
  }

  // A function from a dot to its place on the canvas.
  placer() {
    const [halfWidth, halfHeight] = [this.canvas.clientWidth / 2, this.canvas.clientHeight / 2];
    const { x, y, zoom } = this.view;
    return (dot) => [halfWidth * (1 + (dot.x - x) * zoom), halfHeight * (1 + (dot.y - y) * zoom)];
  }

  dotAt({ offsetX, offsetY }) {
    const place = this.placer();
    let [nearest, reach] = [null, HOVER_REACH];
    for (const dot of this.dots.filter(this.isLit)) {
      const [x, y] = place(dot);
      const distance = Math.hypot(x - offsetX, y - offsetY);
      if (distance < reach) [nearest, reach] = [dot, distance];
    }
    return nearest;
  }

  look(view) {
    this.view = view;
    this.onHover(null);
    this.frame ||= requestAnimationFrame(() => this.draw());
  }

  pan(right, down) {
    const { x, y, zoom } = this.view;
    const { clientWidth, clientHeight } = this.canvas;
    this.look({ x: x - (2 * right) / clientWidth / zoom, y: y - (2 * down) / clientHeight / zoom, zoom });
  }

  zoom(factor, atX = this.canvas.clientWidth / 2, atY = this.canvas.clientHeight / 2) {
    const [right, down] = [atX - this.canvas.clientWidth / 2, atY - this.canvas.clientHeight / 2];
    this.pan(-right, -down);
    this.view.zoom = Math.min(MOST_ZOOM, Math.max(1, this.view.zoom * factor));
    this.pan(right, down);
  }

  draw() {
    this.frame = null;
    const { clientWidth: width, clientHeight: height } = this.canvas;
    Object.assign(this.canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    const pen = this.canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    const place = this.placer();
    const seen = this.dots.map((dot) => [dot, ...place(dot)]).filter(([, x, y]) => x > 0 && x < width && y > 0 && y < height);
    const radius = Math.min(4, (width < 600 ? 0.9 : 1.5) * this.view.zoom ** 0.4);
    for (const [dot, x, y] of seen) {
      Object.assign(pen, { fillStyle: dot.colour, globalAlpha: this.isLit(dot) ? 0.8 : 0.06 });
      pen.beginPath();
      pen.arc(x, y, radius, 0, 2 * Math.PI);
      pen.fill();
    }
    Object.assign(pen, { globalAlpha: 1, fillStyle: "#1f2a30", textAlign: "center", lineJoin: "round" });
    this.label(pen, seen.filter(([dot]) => dot !== this.marked && this.isLit(dot)), this.marked && place(this.marked));
  }

  // The most important dots that have room get their name.
  label(pen, seen, markedAt) {
    const taken = markedAt ? [markedAt] : [];
    const room = Math.max(0.45, this.view.zoom ** -0.5);
    const write = (text, x, y, font) => {
      Object.assign(pen, { font: `${font} system-ui, sans-serif`, strokeStyle: "#fff", lineWidth: 3 });
      pen.strokeText(text, x, y);
      pen.fillText(text, x, y);
    };
    for (const [dot, x, y] of seen.slice(0, 2000)) {
      const crowds = ([atX, atY]) => Math.abs(atX - x) < LABEL_CELL.width * room && Math.abs(atY - y) < LABEL_CELL.height * room;
      if (taken.some(crowds)) continue;
      taken.push([x, y]);
      write(dot.name, x, y - 7, "12px");
    }
    if (!markedAt) return;
    write(this.marked.name, markedAt[0], markedAt[1] - 14, "bold 16px");
    Object.assign(pen, { strokeStyle: "#1f2a30", lineWidth: 2 });
    pen.beginPath();
    pen.arc(...markedAt, 8, 0, 2 * Math.PI);
    pen.stroke();
  }
}
