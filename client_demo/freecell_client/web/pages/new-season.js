export function newSeasonPage() {}
