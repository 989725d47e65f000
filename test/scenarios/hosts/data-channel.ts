/** Keeps to what the WebRTC spec says of an `RTCDataChannel`, in the ways that can catch a caller out. */
class DataChannel extends EventTarget {
  readyState = 'connecting';
  binaryType = 'blob';
  ordered = true;
  maxRetransmits = null;
  maxPacketLifeTime = null;
  /** This many sends fail, as they do while the send queue is full. */
  failures = 0;
  other: DataChannel;

  send(data) {
    if (this.readyState !== 'open') throw new DOMException('not open', 'InvalidStateError');
    if (data.length > 65_536) throw new TypeError('larger than maxMessageSize');
    if (this.failures > 0 && this.failures--) throw new DOMException('the send queue is full', 'OperationError');
    const copy = typeof data === 'string' ? data : Uint8Array.from(data).buffer;
    // Unlike a port, it does not keep a message until somebody listens.
    setImmediate(() => {
      const asBlob = typeof copy !== 'string' && this.other.binaryType === 'blob';
      this.other.dispatchEvent(new MessageEvent('message', { data: asBlob ? new Blob([copy]) : copy }));
    });
  }

  open() {
    this.#become('open', 'open');
  }

  close() {
    this.#become('closed', 'close');
  }

  #become(state, event) {
    for (const end of [this, this.other]) end.readyState = state;
    setImmediate(() => {
      for (const end of [this, this.other]) end.dispatchEvent(new Event(event));
    });
  }
}

export function dataChannels({ open = true } = {}) {
  const [a, b] = [new DataChannel(), new DataChannel()];
  [a.other, b.other] = [b, a];
  if (open) a.open();
  return [a, b];
}
