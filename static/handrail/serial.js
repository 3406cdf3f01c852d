/**
 * Runs never overlap. All who ask during one run share the next.
 * @param {() => Promise<void>} work
 */
export function oneAtATime(work) {
  let running = Promise.resolve();
  /** @type {Promise<void> | null} */
  let waiting = null;
  return () => {
    waiting ??= running.then(() => {
      waiting = null;
      return (running = work().catch(reportError));
    });
    return waiting;
  };
}
