#include "engine/report/Report.h"

#include "engine/audit/Anchors.h"
#include "engine/audit/AuditApi.h"
#include "engine/audit/Store.h"
#include "engine/audit/VerifyLog.h"
#include "engine/base/MemoryFile.h"
#include "engine/base/Process.h"
#include "engine/report/Draft.h"

#include <unistd.h>

namespace cordon {
namespace {

constexpr std::size_t maxRows = 50;

/// An anchor says nothing of a log that was since cut short or rewritten.
void sortAnchors(const LogSource& source, report::Evidence& evidence)
{
    const std::vector<Anchor> anchors = latestAnchors(source.paths);
    // Opened after they were read, so that it holds whatever they can rightly cover.
    Snapshot log{source};
    for (const Anchor& anchor : anchors) {
        const std::int64_t size = anchor.checkpoint.size;
        if (size <= log.pruned())
            continue;
        MerkleTree tree;
        if (size <= log.head().size) {
            skipTo(log.pruned(), tree, log.database());
            skipTo(size, tree, log.database());
        }
        (tree.root() == anchor.checkpoint.root ? evidence.anchors : evidence.brokenAnchors)
            .push_back(anchor);
    }
}

} // namespace

Report makeReport(const AuditRequest& request, Snapshot& log, const EventFilter& filter)
{
    const report::Words words{request.has("language") ? request.text("language") : "en"};
    report::Evidence evidence{.filter = filter,
                              .madeAt = request.now,
                              .summary = summarise(log, filter, maxRows),
                              .head = log.head()};
    if (request.progress) {
        log.onRead([tell = request.progress, first = log.pruned(), last = log.head().size](
                       std::int64_t seq) { tell("verifying", seq - first, last - first); });
    }
    evidence.verification = verifyLog(log);
    if (evidence.verification.ok())
        sortAnchors(log.source(), evidence);

    report::Draft draft{words, evidence};
    for (const auto addSection :
         {report::addOverview, report::addActivity, report::addApprovals, report::addViolations,
          report::addChanges, report::addDestinations, report::addUse, report::addRuns,
          report::addIntegrity, report::addAppendix}) {
        const bool needsEvents =
            addSection != report::addOverview && addSection != report::addIntegrity;
        if (!needsEvents || evidence.summary.events > 0)
            addSection(draft);
    }
    return {std::move(draft.document), evidence.summary.events};
}

std::string printToPdf(const document::Document& document)
{
    const Path program = siblingProgram("cordon-pdf");
    if (!std::filesystem::exists(program)) {
        throw Error{ErrorCode::Unavailable,
                    "cannot write a PDF without " + program.string()
                        + "; run installers/quickstart again, or use --format html"};
    }
    const Fd input = memoryFile();
    const Fd output = memoryFile();
    writeAll(input.get(), encode(document));
    lseek(input.get(), 0, SEEK_SET);
    runChecked("write the PDF",
               {.arguments = {program},
                .descriptors = {{STDIN_FILENO, input.get()}, {STDOUT_FILENO, output.get()}}});
    lseek(output.get(), 0, SEEK_SET);
    return readAll(output.get(), "the PDF", 64 << 20);
}

} // namespace cordon
