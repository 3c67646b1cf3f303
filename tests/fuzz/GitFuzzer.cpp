// What a guest's git sends and writes: a push with its pack, a delta, a request for SSH, a config.

#include "engine/actions/PushReview.h"
#include "engine/base/Text.h"
#include "engine/files/GitRules.h"
#include "engine/ssh/GitRequest.h"
#include "tests/fuzz/Input.h"

#include <openssl/sha.h>

using namespace cordon;
using namespace cordon::test;

namespace {

std::optional<Push> pushIn(std::string_view bytes, std::size_t piece)
{
    PushReader reader;
    const bool isRead = accepts(
        [&] { inPieces(bytes, piece, [&](std::string_view part) { return reader.feed(part); }); });
    return isRead && reader.hasCommands() ? std::optional{reader.push()} : std::nullopt;
}

void review(const Push& push, std::string_view fromServer)
{
    AdvertisementReader advertisement;
    advertisement.feed(fromServer);
    ReportReader report{push};
    report.feed(fromServer);
    std::ignore = report.failure();
    std::ignore = pushRefusal(push, "denied");
    if (push.updates.empty())
        return;
    const Action action =
        reviewPush(push, {"git.test", 443}, "acme/shop", advertisement.tips(), {{}, {"deploy/**"}});
    const std::string& summary = action.question.summary;
    expect(!summary.empty() && summary.find_first_of("\x1b\r\n") == std::string::npos,
           "a push's prompt is one inert line");
    std::ignore = dumpJson(action.event());
}

void readPush(Input& input)
{
    const std::size_t piece = input.take();
    const std::string_view fromServer = input.upTo("~~");
    const std::string_view bytes = input.rest();
    const auto whole = pushIn(bytes, 0);
    const auto pieced = pushIn(bytes, piece);
    if (!whole)
        return;
    const auto same = [](const RefUpdate& one, const RefUpdate& other) {
        return one.ref == other.ref && one.oldId == other.oldId && one.newId == other.newId;
    };
    expect(pieced && std::ranges::equal(whole->updates, pieced->updates, same),
           "cuts do not change which refs are pushed");
    review(*whole, fromServer);
}

/// Past zlib and the hashes, which a fuzzer cannot steer.
void readObjects(Input& input)
{
    Push push{.updates = {{std::string(40, '0'), {}, "refs/heads/main"}}};
    std::vector<std::string> ids;
    while (!input.empty() && ids.size() < 16) {
        const bool isTree = input.take() % 2 == 0;
        std::string content;
        // A "$" stands for the last object's id.
        for (const char letter : input.upTo("~~")) {
            const bool isId = letter == '$' && !ids.empty();
            content += !isId ? std::string{letter} : isTree ? ids.back() : toHex(ids.back());
        }
        const std::string whole =
            (isTree ? "tree " : "commit ") + std::to_string(content.size()) + '\0' + content;
        std::string id(SHA_DIGEST_LENGTH, '\0');
        SHA1(reinterpret_cast<const unsigned char*>(whole.data()), whole.size(),
             reinterpret_cast<unsigned char*>(id.data()));
        ids.push_back(id);
        push.updates[0].newId = toHex(id);
        push.packStart.push_back({.type = isTree ? GitType::Tree : GitType::Commit,
                                  .offset = ids.size(),
                                  .content = content});
    }
    if (!ids.empty())
        review(push, "0000");
}

void readRequest(std::string_view bytes)
{
    const auto request = GitRequest::parse(bytes);
    if (!request)
        return;
    for (const std::string& word : {request->user, request->endpoint.host, request->path}) {
        expect(!word.starts_with('-') && word.find_first_of("'\"`$;&|<>\\\n") == std::string::npos,
               "nothing in a request means anything to ssh or a shell");
    }
    std::ignore = request->place();
}

} // namespace

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size)
{
    Input input{data, size};
    const int kind = input.take() % 5;
    if (kind == 0) {
        readPush(input);
    } else if (kind == 1) {
        readObjects(input);
    } else if (kind == 2) {
        const std::string_view base = input.upTo("~~");
        accepts([&] {
            expect(applyDelta(base, input.rest()).size() <= maxGitObjectBytes,
                   "a delta is bounded");
        });
    } else if (kind == 3) {
        readRequest(input.rest());
    } else {
        const std::string_view before = input.upTo("~~");
        std::ignore =
            whyUnsafeConfig(before, input.rest(), [](const std::string&) { return false; });
    }
    return 0;
}
