import * as vscode from "vscode";
import { effectOf } from "./effects";
import { withoutIcons, withQuotes } from "./plainText";
import type { Group, Listing, Pipeline } from "./protocol";

export type Choice = { pipeline: Pipeline } | { group: Group };
type Item = vscode.QuickPickItem & { choice?: Choice };

const ORIGINS = {
  workspace: vscode.l10n.t("workspace"),
  user: vscode.l10n.t({ message: "user", comment: "where a pipeline comes from" }),
  group: vscode.l10n.t("group"),
  starter: vscode.l10n.t("starter"),
};

function pipelineItem(pipeline: Pipeline): Item {
  const { icon, effect } = effectOf(pipeline);
  return {
    choice: { pipeline },
    iconPath: new vscode.ThemeIcon(icon),
    label: withoutIcons(pipeline.name),
    description: `${ORIGINS[pipeline.origin]} · ${effect}`,
    detail: withoutIcons(pipeline.error ? withQuotes(pipeline.error) : pipeline.about),
  };
}

function groupItem(group: Group): Item {
  return {
    choice: { group },
    iconPath: new vscode.ThemeIcon("repo-clone"),
    label: withoutIcons(group.name),
    description: vscode.l10n.t("group · choose it to clone it"),
    detail: withoutIcons(group.about),
  };
}

function itemsOf({ pipelines, unclonedGroups }: Listing, recentNames: string[]): Item[] {
  const recent = recentNames.flatMap((name) => pipelines.find((pipeline) => pipeline.name === name) ?? []);
  const others = pipelines.filter((pipeline) => !recent.includes(pipeline));
  const heading = (label: string) =>
    recent.length ? [{ label, kind: vscode.QuickPickItemKind.Separator }] : [];
  return [
    ...heading(vscode.l10n.t("recent")),
    ...recent.map(pipelineItem),
    ...heading(vscode.l10n.t("others")),
    ...others.map(pipelineItem),
    ...unclonedGroups.map(groupItem),
  ];
}

/**
 * Lets the user pick a pipeline. The picker opens before the list arrives, so that early typing does not replace the
 * selection.
 */
export async function pick(
  listing: Promise<Listing | undefined>,
  recentNames: string[],
): Promise<Choice | undefined> {
  const closer = new vscode.CancellationTokenSource();
  const items = listing.then((found) => {
    if (!found) {
      closer.cancel();
    }
    return found ? itemsOf(found, recentNames) : [];
  });
  try {
    const item = await vscode.window.showQuickPick(
      items,
      { placeHolder: vscode.l10n.t("Pipeline to run"), matchOnDetail: true },
      closer.token,
    );
    return item?.choice;
  } finally {
    closer.dispose();
  }
}
