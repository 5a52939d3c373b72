export function eventsPage() {}
