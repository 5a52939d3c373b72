export function seasonPage() {}
