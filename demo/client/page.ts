export function element<Type extends HTMLElement = HTMLElement>(id: string): Type {
  return document.getElementById(id) as Type;
}

export function showStatus(state: 'connecting' | 'connected' | 'reconnecting' | 'closed', text: string): void {
  const status = element('status');
  if (status.dataset.state !== state) status.dataset.state = state;
  if (status.textContent !== text) status.textContent = text;
}

/** For what ends the visit. */
export function showFailure(message: string): void {
  showStatus('closed', 'Not connected');
  element('failure-text').textContent = message;
  element('failure').hidden = false;
}
