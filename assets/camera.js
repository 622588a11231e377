// Turns the 3D view and moves about the atlas. The server redraws, so labels never collide.
class Camera {
  constructor(player, kind) {
    Object.assign(this, { player, kind });
    const screen = player.plots[0].parentElement;
    screen.classList.add("movable");
    screen.addEventListener("pointerdown", (down) => {
      let last = down;
      player.dragged = false;
      const move = (event) => {
        player.dragged ||= Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) > 5;
        if (!player.dragged) return;
        this.drag((event.clientX - last.clientX) / player.scale, (event.clientY - last.clientY) / player.scale);
        last = event;
      };
      addEventListener("pointermove", move);
      addEventListener("pointerup", () => removeEventListener("pointermove", move), { once: true });
    });
    if (kind === "atlas") screen.addEventListener("dblclick", () => this.move("in"));
  }

  get state() {
    const now = new URLSearchParams(location.search);
    const [x, y, zoom] = this.player.film.figures[0].layout.meta.window ?? [];
    const start = this.kind === "3d" ? { yaw: 25, pitch: 20 } : { x, y, zoom };
    return Object.fromEntries(Object.entries(start).map(([name, value]) => [name, Number(now.get(name) ?? value)]));
  }

  drag(across, down) {
    const { yaw, pitch, x, y, zoom } = this.state;
    const { width, height } = this.player.film.figures[0].layout;
    const unit = zoom * Math.min(width, height) * 0.48;
    this.set(this.kind === "3d"
      ? { yaw: (yaw + across / 3) % 360, pitch: (pitch + down / 3) % 360 }
      : { x: x - across / unit, y: y + down / unit, zoom });
  }

  move(name) {
    const step = this.kind === "3d" ? -45 : 120;
    const pulls = { left: [step, 0], right: [-step, 0], up: [0, step], down: [0, -step] };
    if (pulls[name]) return this.drag(...pulls[name]);
    if (name === "all") return this.set({ x: 0, y: 0, zoom: 1 });
    const zoom = this.state.zoom * (name === "in" ? 1.8 : 1 / 1.8);
    this.set({ ...this.state, zoom: Math.min(Math.max(zoom, 0.5), 200) });
  }

  async set(state) {
    Azmina.remember(Object.entries(state).map(([name, value]) => [name, Number(value.toFixed(5))]));
    this.behind = true;
    if (this.drawing) return;
    this.drawing = true;
    while (this.behind) {
      this.behind = false;
      const answer = await Azmina.ask(`/film${Azmina.withDevice()}`, {}, this.player.element);
      if (answer) await this.player.load(await answer.json());
    }
    this.drawing = false;
  }
}
