<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="en">
<context>
    <name>Bundle</name>
    <message numerus="yes">
        <source>%Ln request(s)</source>
        <translation>
            <numerusform>%Ln request</numerusform>
            <numerusform>%Ln requests</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>EventDetail</name>
    <message numerus="yes">
        <source>%Ln event(s) of traffic that your policy allows. The full record is that of the newest.</source>
        <translation>
            <numerusform>%Ln event of traffic that your policy allows. The full record is that of the newest.</numerusform>
            <numerusform>%Ln events of traffic that your policy allows. The full record is that of the newest.</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>Wording</name>
    <message numerus="yes">
        <source>%Ln connection(s) held. Nothing was sent.</source>
        <translation>
            <numerusform>The connection is held. Nothing was sent.</numerusform>
            <numerusform>%Ln connections are held. Nothing was sent.</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>%Ln file(s)</source>
        <translation>
            <numerusform>%Ln file</numerusform>
            <numerusform>%Ln files</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>cordon::ui::ApprovalPopup</name>
    <message numerus="yes">
        <source>%Ln more waiting</source>
        <translation>
            <numerusform>%Ln more waiting</numerusform>
            <numerusform>%Ln more waiting</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>cordon::ui::ApprovalsPage</name>
    <message numerus="yes">
        <source>Deny %Ln request(s)?</source>
        <translation>
            <numerusform>Deny %Ln request?</numerusform>
            <numerusform>Deny %Ln requests?</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>cordon::ui::ChangesView</name>
    <message numerus="yes">
        <source>%n change(s) in your folder</source>
        <translation>
            <numerusform>%n change in your folder</numerusform>
            <numerusform>%n changes in your folder</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>%n change(s) to review</source>
        <translation>
            <numerusform>%n change to review</numerusform>
            <numerusform>%n changes to review</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>%n to read with care</source>
        <translation>
            <numerusform>%n to read with care</numerusform>
            <numerusform>%n to read with care</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>Applied %n change(s).</source>
        <translation>
            <numerusform>Applied %n change.</numerusform>
            <numerusform>Applied %n changes.</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>Put back %n path(s).</source>
        <translation>
            <numerusform>Put back %n path.</numerusform>
            <numerusform>Put back %n paths.</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>Left %n alone:</source>
        <translation>
            <numerusform>Left %n alone:</numerusform>
            <numerusform>Left %n alone:</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>cordon::ui::CreateForm</name>
    <message numerus="yes">
        <source>%n hour(s)</source>
        <translation>
            <numerusform>%n hour</numerusform>
            <numerusform>%n hours</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>cordon::ui::DiffPanel</name>
    <message numerus="yes">
        <source>%Ln line(s) added</source>
        <translation>
            <numerusform>%Ln line added</numerusform>
            <numerusform>%Ln lines added</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>%Ln line(s) removed</source>
        <translation>
            <numerusform>%Ln line removed</numerusform>
            <numerusform>%Ln lines removed</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>%Ln invisible character(s)</source>
        <translation>
            <numerusform>%Ln invisible character</numerusform>
            <numerusform>%Ln invisible characters</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>cordon::ui::DiskTab</name>
    <message numerus="yes">
        <source>Delete %n stopped sandbox(es)?</source>
        <translation>
            <numerusform>Delete %n stopped sandbox?</numerusform>
            <numerusform>Delete %n stopped sandboxes?</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>cordon::ui::EngineState</name>
    <message numerus="yes">
        <source>%Ln time(s)</source>
        <translation>
            <numerusform>once</numerusform>
            <numerusform>%Ln times</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>cordon::ui::ForwardingTab</name>
    <message numerus="yes">
        <source>%Ln event(s) behind</source>
        <translation>
            <numerusform>%Ln event behind</numerusform>
            <numerusform>%Ln events behind</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>cordon::ui::Integrity</name>
    <message numerus="yes">
        <source>%Ln event(s) verified: none is altered or out of place.</source>
        <translation>
            <numerusform>%Ln event verified: none is altered or out of place.</numerusform>
            <numerusform>%Ln events verified: none is altered or out of place.</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>cordon::ui::OverviewPage</name>
    <message numerus="yes">
        <source>%Ln more alert(s)</source>
        <translation>
            <numerusform>%Ln more alert</numerusform>
            <numerusform>%Ln more alerts</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>cordon::ui::ReachSummary</name>
    <message numerus="yes">
        <source>%1 and %n more</source>
        <translation>
            <numerusform>%1 and %n more</numerusform>
            <numerusform>%1 and %n more</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>It gets %1 of memory and %n processor(s), for up to %2.</source>
        <translation>
            <numerusform>It gets %1 of memory and %n processor, for up to %2.</numerusform>
            <numerusform>It gets %1 of memory and %n processors, for up to %2.</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>cordon::ui::RetentionTab</name>
    <message numerus="yes">
        <source>Saved %Ln event(s) to %1. It holds the log’s keys, so keep it private.</source>
        <translation>
            <numerusform>Saved %Ln event to %1. It holds the log’s keys, so keep it private.</numerusform>
            <numerusform>Saved %Ln events to %1. It holds the log’s keys, so keep it private.</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>Erase the details of %Ln event(s)?</source>
        <translation>
            <numerusform>Erase the details of %Ln event?</numerusform>
            <numerusform>Erase the details of %Ln events?</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>Erased the details of %Ln event(s).</source>
        <translation>
            <numerusform>Erased the details of %Ln event.</numerusform>
            <numerusform>Erased the details of %Ln events.</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>cordon::ui::Sidebar</name>
    <message numerus="yes">
        <source>%1, %Ln waiting</source>
        <translation>
            <numerusform>%1, %Ln waiting</numerusform>
            <numerusform>%1, %Ln waiting</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>cordon::ui::TimelinePage</name>
    <message numerus="yes">
        <source>%Ln event(s)</source>
        <translation>
            <numerusform>%Ln event</numerusform>
            <numerusform>%Ln events</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>Exported %Ln event(s) to %1.</source>
        <translation>
            <numerusform>Exported %Ln event to %1.</numerusform>
            <numerusform>Exported %Ln events to %1.</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>The latest %Ln event(s)</source>
        <translation>
            <numerusform>The latest %Ln event</numerusform>
            <numerusform>The latest %Ln events</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>cordon::ui::Tray</name>
    <message numerus="yes">
        <source>%Ln request(s) waiting</source>
        <translation>
            <numerusform>%Ln request waiting</numerusform>
            <numerusform>%Ln requests waiting</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>cordon::ui::Trends</name>
    <message numerus="yes">
        <source>%Ln event(s)</source>
        <translation>
            <numerusform>%Ln event</numerusform>
            <numerusform>%Ln events</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>%Ln blocked</source>
        <translation>
            <numerusform>%Ln blocked</numerusform>
            <numerusform>%Ln blocked</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>cordon::ui::TrustNotice</name>
    <message numerus="yes">
        <source>%n rule(s) of this project would widen access, and wait for your trust.</source>
        <translation>
            <numerusform>%n rule of this project would widen access, and waits for your trust.</numerusform>
            <numerusform>%n rules of this project would widen access, and wait for your trust.</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>%n git remote(s) of this project wait for your trust.</source>
        <translation>
            <numerusform>%n git remote of this project waits for your trust.</numerusform>
            <numerusform>%n git remotes of this project wait for your trust.</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>cordon::ui::ViolationNews</name>
    <message numerus="yes">
        <source>%Ln action(s) blocked</source>
        <translation>
            <numerusform>%Ln action blocked</numerusform>
            <numerusform>%Ln actions blocked</numerusform>
        </translation>
    </message>
</context>
</TS>
