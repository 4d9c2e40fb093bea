import type { Ora } from 'ora';
import { sanitize } from '../render/screen';
import { columnsOf, type Terminal } from './terminal';

/** A wait shorter than this is not noticed, and a spinner would only flicker. */
const NOTICEABLE = 400;

/** A spinner on stderr, shown only on a terminal and only once the wait is noticeable. */
export class Spinner {
  private text = '';
  private ora?: Ora;
  private timer?: NodeJS.Timeout;
  private isWanted = false;

  constructor(
    private readonly stream: Terminal['stderr'],
    private readonly colour: boolean,
  ) {}

  /** The wait counts from the first call. Until then a login plugin may prompt, or a paste may be on its way. */
  readonly progress = (text: string): void => {
    this.text = sanitize(text);
    if (this.ora) this.ora.text = this.text;
    if (this.isWanted) this.timer ??= setTimeout(() => void this.show(), NOTICEABLE);
  };

  async during<T>(work: () => Promise<T>): Promise<T> {
    // ora never returns on a terminal that reports no width.
    this.isWanted = columnsOf(this.stream) !== undefined;
    try {
      return await work();
    } finally {
      this.isWanted = false;
      clearTimeout(this.timer);
      this.ora?.stop();
    }
  }

  private async show(): Promise<void> {
    const { default: ora } = await import('ora');
    const { stream, text, colour } = this;
    // With the cursor and stdin left alone, there is nothing to restore after Ctrl-C.
    const options = { stream, text, hideCursor: false, discardStdin: false };
    if (this.isWanted) this.ora = ora({ ...options, color: colour && 'cyan' }).start();
  }
}
