/** A tab as `list-tabs --json` prints it and plugins receive it. The keys and their order are Zellij's. */
export type TabInfo = {
  position: number;
  name: string;
  active: boolean;
  panes_to_hide: number;
  is_fullscreen_active: boolean;
  is_sync_panes_active: boolean;
  are_floating_panes_visible: boolean;
  other_focused_clients: number[];
  active_swap_layout_name: string | null;
  is_swap_layout_dirty: boolean;
  viewport_rows: number;
  viewport_columns: number;
  display_area_rows: number;
  display_area_columns: number;
  selectable_tiled_panes_count: number;
  selectable_floating_panes_count: number;
  tab_id: number;
  has_bell_notification: boolean;
  is_flashing_bell: boolean;
};
