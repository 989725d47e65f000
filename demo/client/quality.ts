function rendersInSoftware(): boolean {
  const gl = document.createElement('canvas').getContext('webgl2');
  const info = gl?.getExtension('WEBGL_debug_renderer_info');
  const name = info ? String(gl?.getParameter(info.UNMASKED_RENDERER_WEBGL)) : '';
  gl?.getExtension('WEBGL_lose_context')?.loseContext();
  return /swiftshader|llvmpipe|software/i.test(name);
}

const asked = new URLSearchParams(location.search).get('quality');

/** Without a graphics card, or with `?quality=low`, there are no shadows, reflections or smoothed edges. */
export const highQuality: boolean = asked ? asked !== 'low' : !rendersInSoftware();
