"""Where labelled clips come from: folders, clip sheets, UT-Interaction and the demo."""
