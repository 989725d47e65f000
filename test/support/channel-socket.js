/** A `WebSocket` class whose sockets reach a local host, so that a page can join by URL with no server. */
export function socketClassOver(dial) {
  return class extends EventTarget {
    static OPEN = 1;
    readyState = 1;

    constructor() {
      super();
      const fire = (type, details) => this.dispatchEvent(Object.assign(new Event(type), details));
      const { send, close } = dial(undefined, {
        open: () => fire('open'),
        message: (data) => fire('message', { data }),
        close: (code, reason) => fire('close', { code, reason }),
      });
      Object.assign(this, { send, close });
    }
  };
}
