const STEREO = 'stereo=1;sprop-stereo=1;maxaveragebitrate=128000;';

/** A headset's browser may call itself a desktop's, but for the headset's name. */
const MOBILE = /Android|Mobile|OculusBrowser|Quest|Pico|\bVR\b/;

/**
 * Whether this microphone's echo canceller is deaf to Web Audio, as desktop Chromium's is unless it was granted "all".
 * Phones and headsets cancel echo in hardware, which hears everything.
 */
export function needsLoopback(microphone: MediaStreamTrack | null): boolean {
  const mode: unknown = microphone?.getSettings().echoCancellation;
  return mode === true && /Chrome\//.test(navigator.userAgent) && !MOBILE.test(navigator.userAgent);
}

/**
 * Plays the finished mix through a peer connection inside the page, whose sound the echo canceller does hear.
 * `onPlaying` says when it carries the sound, and when it no longer does. Returns a function that ends it.
 */
export function playThroughLoopback(mix: MediaStream, onPlaying: (playing: boolean) => void): () => void {
  const from = new RTCPeerConnection();
  const to = new RTCPeerConnection();
  const element = new Audio();
  const inStereo = ({ type, sdp }: RTCSessionDescriptionInit): RTCSessionDescriptionInit => ({
    type,
    sdp: sdp?.replace('useinbandfec=', `${STEREO}useinbandfec=`) ?? '',
  });
  from.onicecandidate = ({ candidate }) => candidate && to.addIceCandidate(candidate).catch(() => {});
  to.onicecandidate = ({ candidate }) => candidate && from.addIceCandidate(candidate).catch(() => {});
  to.ontrack = ({ track }) => {
    element.srcObject = new MediaStream([track]);
  };
  to.onconnectionstatechange = async () => {
    const started =
      to.connectionState === 'connected' &&
      (await element.play().then(
        () => true,
        () => false,
      ));
    onPlaying(started && to.connectionState === 'connected');
  };
  for (const track of mix.getTracks()) from.addTrack(track);

  async function negotiate(): Promise<void> {
    const offer = await from.createOffer();
    await Promise.all([from.setLocalDescription(offer), to.setRemoteDescription(offer)]);
    const answer = inStereo(await to.createAnswer());
    await Promise.all([to.setLocalDescription(answer), from.setRemoteDescription(answer)]);
  }
  // If it fails, the mix goes on playing the plain way.
  negotiate().catch(() => {});

  return () => {
    from.close();
    to.close();
    element.srcObject = null;
    onPlaying(false);
  };
}
