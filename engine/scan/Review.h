#pragma once

#include "engine/inspect/Inspector.h"
#include "engine/scan/Scanner.h"

#include <unordered_set>

namespace cordon {

/// Digests of findings. When full it starts afresh, which at worst repeats an event or a question.
class Digests {
public:
    [[nodiscard]] bool has(std::uint64_t digest) const { return m_digests.contains(digest); }
    /// Returns whether it is new.
    bool add(std::uint64_t digest);

private:
    std::unordered_set<std::uint64_t> m_digests;
};

/// What a sandbox's requests share.
struct ScanContext {
    Overseer& overseer;
    std::vector<std::string> placeholders;
    ScanAction strictest = ScanAction::Off;
    Digests recorded;
    Digests asked;
};

/// Where in a request something was found.
struct Place {
    enum class Use { Other, Login, Conversation, Pack };

    /// "the body".
    std::string words;
    Use use = Use::Other;
};

/// Decides and records what one request's findings lead to. It keeps and shows none of their text.
class Review {
public:
    /// Both must outlive it.
    Review(ScanContext& context, Passage& passage) : m_context{context}, m_passage{passage} {}

    /// Calls `mask` if the finding is to be redacted. That returns whether it could be.
    void consider(const ScanFinding& finding, const Place& place,
                  const std::function<bool()>& mask);
    /// `action` is what the policy does about the worst that it could hide.
    void considerUnreadable(const std::string& what, ScanAction action);

    /// Empty unless the request must end.
    [[nodiscard]] const std::string& refusal() const { return m_refusal; }
    [[nodiscard]] bool mustAsk() const { return !m_pending.empty(); }
    /// About all that was found since the last one.
    [[nodiscard]] Question question();
    void noteAnswer(bool approved);
    /// For a WebSocket, whose next message needs an approval of its own.
    void forgetApprovals() { m_covered = {}; }

private:
    struct Item {
        /// Empty for what cannot be read.
        std::string className;
        std::string name, place, hint;
        std::uint64_t digest = 0;
        bool isRepeated = false;

        [[nodiscard]] std::string words() const;
    };

    [[nodiscard]] bool isExpected(const ScanFinding& finding, const Place& place) const;
    [[nodiscard]] std::uint64_t digestOf(const std::string& name, std::string_view text) const;
    void settle(Item item, ScanAction action);
    void record(const Item& item, ScanAction action, bool refused);

    ScanContext& m_context;
    Passage& m_passage;
    std::string m_refusal;
    std::vector<Item> m_pending;
    std::size_t m_unlisted = 0;
    /// What the pending question or an earlier approval of this request covers.
    Digests m_covered;
    std::size_t m_events = 0;
    bool m_told = false;
};

} // namespace cordon
