/** Text that is known to be HTML. Only `html` makes it, so a cluster's text never is. */
export interface Markup {
  readonly markup: string;
}

type Content = Markup | string | number | false | null | undefined | Content[];

function render(content: Content): string {
  if (content === false || content === null || content === undefined) return '';
  if (Array.isArray(content)) return content.map(render).join('');
  if (typeof content === 'object') return content.markup;
  return String(content).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** A template that escapes whatever is put into it. */
export function html(template: TemplateStringsArray, ...contents: Content[]): Markup {
  const parts = template.map((literal, index) => {
    return literal.replace(/\n\s+/g, '\n') + render(contents[index]);
  });
  return { markup: parts.join('') };
}
