<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>local.cordon.cordon</id>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-only</project_license>
  <name>Cordon</name>
  <summary>Run AI agents in microVMs, and approve what is risky</summary>
  <description>
    <p>
      Cordon runs AI coding agents in microVMs, on your real files. The host filters their
      connections, keeps their writes in the workspace and locks configuration files. A push, a
      publish or an unknown connection waits, unsent, for your click.
    </p>
    <p>The window shows violations live, undoes changes, and exports a tamper-evident audit trail.</p>
  </description>
  <launchable type="desktop-id">cordon.desktop</launchable>
  <provides>
    <binary>cordon-gui</binary>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
