export function schedulePage() {}
