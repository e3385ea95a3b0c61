import { useEffect, useEffectEvent, useRef, useState } from 'react';
import type { Method, Params, Results } from '../../shared/api.ts';
import type { DockPush } from '../../shared/bridge.ts';
import { coalesce } from '../../shared/coalesce.ts';
import type { Reason } from '../../shared/fault.ts';

interface Answer<M extends Method> {
  /** The last good result, which stays while a newer one is on its way. */
  data: Results[M] | null;
  /** What `data` answers. */
  asked: Params<M>;
  problem: Reason | null;
}

/** Reads from the controller, and again after each push that `outdatedBy` picks. */
export function useQuery<M extends Method>(
  method: M,
  params: Params<M>,
  outdatedBy?: (push: DockPush) => boolean,
): Answer<M> & { reload(): Promise<void> } {
  const [answer, setAnswer] = useState<Answer<M>>({ data: null, asked: params, problem: null });
  const isOutdated = useEffectEvent((push: DockPush) => push.type === 'reconnected' || outdatedBy?.(push));
  const load = useRef(async () => {});
  const question = JSON.stringify(params);

  useEffect(() => {
    const asked: Params<M> = JSON.parse(question);
    let current = true;
    load.current = coalesce(async () => {
      const outcome = await window.understudy.call(method, asked);
      if (!current) return;
      setAnswer((last) =>
        outcome.ok ? { data: outcome.value, asked, problem: null } : { ...last, problem: outcome.reason },
      );
    });
    void load.current();
    const stop = window.understudy.onPush((push) => {
      if (isOutdated(push)) void load.current();
    });
    return () => {
      current = false;
      stop();
    };
  }, [method, question]);

  return { ...answer, reload: () => load.current() };
}
