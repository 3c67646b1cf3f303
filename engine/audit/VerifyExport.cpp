#include "engine/audit/Verify.h"

#include "engine/audit/EventJson.h"
#include "engine/audit/ExportFormat.h"
#include "engine/audit/MerkleTree.h"
#include "engine/base/Error.h"
#include "engine/base/Json.h"
#include "engine/crypto/Ed25519.h"

#include <fstream>

namespace cordon {
namespace {

constexpr std::size_t maxLineBytes = 4 << 20;
constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";

[[noreturn]] void fail(const std::string& what)
{
    throw Error{ErrorCode::InvalidInput, what};
}

std::string bytesOf(const Json& hex)
{
    return fromHex(hex.get<std::string>());
}

Json parseLine(std::string_view line)
{
    try {
        return parseJson(line);
    } catch (const Error&) {
        if (line.find('\0') != std::string_view::npos)
            fail("it is not UTF-8 text; if the file was saved as UTF-16, convert it back");
        if (line.find('\r') != std::string_view::npos)
            fail("it holds a carriage return; lines must end in LF or CRLF");
        fail("it is not one whole JSON object");
    }
}

/// Takes an export's lines in order, and throws at the first problem.
class ExportCheck {
public:
    explicit ExportCheck(Verification& result) : m_result{result} {}

    void take(std::string_view line)
    {
        if (sealed())
            fail("it was added after the export's last line");
        const Json event = parseLine(line);
        if (!event.is_object() || !event.contains("proof"))
            fail("it has no proof, so `cordon audit export` did not write it");
        const Json& proof = event.at("proof");
        checkVersion(proof);
        checkPlace(event, proof);
        checkChain(line, event, proof);
        addLeaf(line, event, proof);
        if (proof.contains("seal"))
            checkSeal(proof.at("seal"), bytesOf(proof.at("signature")));
        ++m_result.events;
    }

    [[nodiscard]] bool sealed() const { return !m_result.signer.empty(); }

private:
    void checkVersion(const Json& proof) const
    {
        const auto version = proof.at("version").get<std::int64_t>();
        if (version > jsonl::version && m_result.events == 0) {
            throw Error{ErrorCode::Unsupported,
                        "the export has format version " + std::to_string(version)
                            + ", which this Cordon cannot read; upgrade Cordon"};
        }
    }

    void checkPlace(const Json& event, const Json& proof) const
    {
        const auto place = proof.at("line").get<std::int64_t>();
        if (place > m_result.events + 1) {
            fail(m_result.events == 0 ? "the export's first event was removed or moved"
                                      : "the event after " + std::to_string(m_tree.size())
                                            + " was removed or moved");
        }
        if (place <= m_result.events)
            fail(nameOf(event) + " was inserted or repeated");
    }

    void checkChain(std::string_view line, const Json& event, const Json& proof)
    {
        const std::string_view head = line.substr(0, line.rfind(jsonl::chainMark));
        m_chain = jsonl::nextChain(m_chain, head);
        const std::string signature = proof.contains("seal") ? bytesOf(proof.at("signature")) : "";
        if (line.substr(head.size()) != jsonl::ending(m_chain, signature))
            fail(nameOf(event) + " was changed or reformatted");
    }

    void addLeaf(std::string_view line, const Json& event, const Json& proof)
    {
        Leaf leaf = leafOf(event);
        const std::string payload = std::string{line.substr(0, line.rfind(jsonl::proofMark))} + '}';
        leaf.commitment = commitmentTo(bytesOf(proof.at("salt")), payload);
        leaf.counter = proof.at("counter").get<std::int64_t>();
        if (leaf.counter != ++m_counters[leaf.sandboxId])
            fail("an event of the same sandbox is missing before " + nameOf(event));
        if (leaf.seq <= m_tree.size())
            fail(nameOf(event) + " is out of order");
        skipTo(leaf.seq - 1, proof.at("skipped"));
        m_tree.append(leaf.hash());
    }

    void skipTo(std::int64_t size, const Json& hashes)
    {
        const std::vector<Subtree> subtrees = subtreesBetween(m_tree.size(), size);
        if (subtrees.size() != hashes.size())
            fail("its proof does not account for the events that are left out");
        for (std::size_t index = 0; index < subtrees.size(); ++index) {
            std::string hash = bytesOf(hashes.at(index));
            if (hash.size() != hashBytes)
                fail("its proof holds something that is not a hash");
            m_tree.append(std::move(hash), subtrees[index].level);
        }
    }

    void checkSeal(const Json& seal, const std::string& signature)
    {
        const std::string key = bytesOf(seal.at("key"));
        if (!isSignedBy(key, jsonl::sealMessage(m_chain), signature))
            fail("the export's signature does not match, so this or an earlier line was changed");
        const Json& stated = seal.at("checkpoint");
        const Checkpoint checkpoint{stated.at("size").get<std::int64_t>(),
                                    parseTime(stated.at("time").get<std::string>()),
                                    bytesOf(stated.at("root")), bytesOf(stated.at("signature"))};
        skipTo(checkpoint.size, seal.at("skipped"));
        if (m_tree.size() != checkpoint.size || m_tree.root() != checkpoint.root
            || !isSignedBy(key, checkpoint.message(), checkpoint.signature))
            fail("the events do not match the log's checkpoint");
        if (!seal.at("sandbox").is_null())
            m_result.sandbox = seal.at("sandbox").get<std::string>();
        else if (m_result.events + 1 != checkpoint.size)
            fail("the export claims to be the whole log, but leaves events out");
        m_result.signer = key;
    }

    static std::string nameOf(const Json& event)
    {
        return "event " + std::to_string(event.at("seq").get<std::int64_t>());
    }

    Verification& m_result;
    MerkleTree m_tree;
    std::string m_chain;
    std::map<std::string, std::int64_t> m_counters;
};

/// The lines of a file, without what an editor may add around them.
class LineReader {
public:
    explicit LineReader(const Path& file) : m_action{"read " + printable(file.string())}
    {
        // Opening a pipe would wait for ever.
        std::error_code failure;
        if (!std::filesystem::is_regular_file(file, failure)) {
            throw Error{failure ? ErrorCode::NotFound : ErrorCode::InvalidInput,
                        "cannot " + m_action + ": "
                            + (failure ? failure.message() : "it is not a plain file")};
        }
        m_stream.open(file, std::ios::binary);
        if (!m_stream)
            throwSystemError(m_action);
    }

    /// The next line that is not blank; empty at the end.
    std::string next()
    {
        std::string line;
        while (line.empty() && !m_stream.eof()) {
            ++m_number;
            m_stream.getline(m_buffer.data(), static_cast<std::streamsize>(m_buffer.size()));
            if (m_stream.bad())
                throwSystemError(m_action);
            if (m_stream.fail() && !m_stream.eof())
                fail("it is longer than 4 MiB, which no event is");
            const auto length = m_stream.gcount() - (m_stream.eof() ? 0 : 1);
            std::string_view text{m_buffer.data(), static_cast<std::size_t>(length)};
            if (m_number == 1 && text.starts_with(byteOrderMark))
                text.remove_prefix(byteOrderMark.size());
            line = trimmed(text);
        }
        return line;
    }

    [[nodiscard]] std::string place() const { return "line " + std::to_string(m_number) + ": "; }

private:
    std::string m_action;
    std::ifstream m_stream;
    std::string m_buffer = std::string(maxLineBytes, '\0');
    std::int64_t m_number = 0;
};

} // namespace

Verification verifyExport(const Path& file)
{
    LineReader lines{file};
    Verification result;
    ExportCheck check{result};
    try {
        for (std::string line = lines.next(); !line.empty(); line = lines.next())
            check.take(line);
        if (result.events == 0)
            result.problem = "the file holds no events, and an export is never empty";
        else if (!check.sealed())
            result.problem = "the export's end was removed: its last line has no signature";
    } catch (const Json::exception&) {
        result.problem = lines.place() + "it was changed: a member is missing or of the wrong type";
    } catch (const Error& error) {
        if (error.code() != ErrorCode::InvalidInput)
            throw;
        result.problem = lines.place() + error.what();
    }
    return result;
}

} // namespace cordon
