#pragma once

#include "engine/audit/Removal.h"
#include "engine/base/Process.h"
#include "engine/base/Text.h"
#include "engine/export/Jsonl.h"
#include "engine/notary/ProofMethods.h"
#include "engine/proof/CheckpointJson.h"
#include "engine/proof/Signer.h"
#include "tests/unit/audit/AuditFixture.h"

#include <QTest>

namespace cordon {

using Lines = std::vector<std::string>;

/// Sandbox "a" has events 2, 5, 8 and 11; "b" has the other nine. Event 5 is a violation.
struct Proved : AuditFixture {
    Proved()
    {
        for (int number = 1; number <= 13; ++number) {
            Event event = eventIn(number % 3 == 2 ? "a" : "b", "file" + std::to_string(number));
            event.violation = number == 5 ? Violation::FileWrite : Violation::None;
            log->append(event);
        }
        commit();
    }

    /// Commits some more, minutes later, and returns the new checkpoint's line.
    std::string grow(int events)
    {
        now += std::chrono::minutes{2};
        for (int count = 0; count < events; ++count)
            log->append(eventIn("b"));
        commit();
        return dumpJson(toJson(PublicCheckpoint{head(), ownPublicKey(paths)}));
    }

    void remove(const Removal& removal)
    {
        log->remove(removal, {}, [] {});
        commit();
    }

    void copyLog(const Path& from, const Path& to)
    {
        log.reset();
        removeTree(to);
        std::filesystem::copy(from, to, std::filesystem::copy_options::recursive);
        reopen();
    }
    void save() { copyLog(auditFolder(paths), home / "saved"); }
    void goBack() { copyLog(home / "saved", auditFolder(paths)); }

    [[nodiscard]] Checkpoint head() const { return Snapshot{log->source()}.head(); }

    Lines exported(const EventFilter& filter = {})
    {
        commit();
        Snapshot snapshot{log->source()};
        ExportFile output{paths, file};
        writeJsonl(snapshot, filter, output, now);
        output.publish();
        return split(readFile(file), '\n');
    }

    [[nodiscard]] Json verdict(const Json& params = Json::object()) const
    {
        return verifyAsAsked({std::make_shared<const Json>(params), log->source(), now});
    }

    [[nodiscard]] Json verdictOf(const Lines& lines, Json params = Json::object()) const
    {
        writeFile(file, join(lines, "\n"));
        params["file"] = file.string();
        return verdict(params);
    }

    [[nodiscard]] QString problemOf(const Lines& lines, const Json& params = Json::object()) const
    {
        return shown(verdictOf(lines, params).at("problem"));
    }

    /// The parameter for a file of checkpoints with these lines.
    [[nodiscard]] Json keeping(const Lines& lines) const
    {
        writeFile(home / "kept", join(lines, "\n"));
        return {{"checkpoint", (home / "kept").string()}};
    }

    [[nodiscard]] Finished runScript(const Lines& lines) const
    {
        writeFile(file, join(lines, "\n"));
        return runProgram({{QFINDTESTDATA("verify_export.py").toStdString(), file}});
    }

    Path file = home / "export.jsonl";
};

inline void replaceIn(std::string& line, const std::string& old, const std::string& replacement)
{
    line.replace(line.find(old), old.size(), replacement);
}

inline QString membersOf(const Json& verdict, const std::string& names)
{
    QStringList values;
    for (const std::string& name : split(names, ' '))
        values << shown(verdict.value(name, Json{}));
    return values.join(' ');
}

} // namespace cordon
