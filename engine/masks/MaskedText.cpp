#include "engine/masks/MaskedText.h"

#include "engine/base/Error.h"
#include "engine/base/Text.h"
#include "engine/base/Utf8.h"
#include "engine/placeholders/Placeholder.h"

#include <re2/re2.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

namespace cordon {
namespace {

using Assignments = std::vector<Assignment>;
constexpr std::size_t nowhere = std::string_view::npos;

/// Reads a file line by line, as dotenv's parsers, shells and JSON agree on it.
class AssignmentReader {
public:
    explicit AssignmentReader(std::string_view text) : m_text{text} {}

    Assignments read()
    {
        if (m_text.size() > maxMaskedBytes || m_text.find('\0') != nowhere
            || m_text.starts_with("PuTTY-User-Key-File")
            || (m_text.starts_with("\x30\x81") || m_text.starts_with("\x30\x82"))) {
            const TextSpan all{0, m_text.size()};
            return {{.quoted = all, .value = all, .secrets = {all}}};
        }
        for (std::size_t at = m_text.size() - withoutByteOrderMark(m_text).size();
             at < m_text.size();)
            at = readLine(at) + 1;
        return std::move(m_found);
    }

private:
    [[nodiscard]] std::size_t endOfLine(std::size_t at) const
    {
        const std::size_t end = std::min(m_text.find_first_of("\r\n", at), m_text.size());
        return m_text.substr(end, 2) == "\r\n" ? end + 1 : end;
    }

    /// Returns where it ends, which may be lines later.
    std::size_t readLine(std::size_t at)
    {
        static const RE2 start{R"([ \t]*(#*)[ \t]*(?:(?:export|set)[ \t]+)?\x22?)"
                               R"(([A-Za-z_][\w.-]{0,127})\x22?[ \t]*(?:=|: |:\x22)[ \t]*)",
                               RE2::Latin1};
        static const RE2 encoded{R"([A-Za-z0-9+/]{16,}=*\r?)", RE2::Latin1};
        std::size_t end = endOfLine(at);
        const std::string_view line = m_text.substr(at, end - at);
        re2::StringPiece rest{line.data(), line.size()};
        const bool isData = line.ends_with("==") && RE2::FullMatch(rest, encoded);
        std::string comment;
        if (Assignment found; !isData && RE2::Consume(&rest, start, &comment, &found.name)) {
            found.isComment = !comment.empty();
            const std::size_t begin = end - rest.size();
            at = readValue(m_text[begin - 1] == '"' ? begin - 1 : begin, std::move(found));
            end = endOfLine(at);
        } else if (const std::size_t block = line.find("-----BEGIN "); block != nowhere) {
            end = endOfBlock(at + block);
            if (isPublicBlock(m_text.substr(at, end - at)))
                return end;
        }
        for (const TextSpan& span : secretsInText(m_text.substr(at, end - at))) {
            const TextSpan placed{at + span.begin, at + span.end};
            m_found.push_back({.quoted = placed, .value = placed, .secrets = {placed}});
        }
        return end;
    }

    /// A private key that never ends takes all the rest, and any other block only its data.
    [[nodiscard]] std::size_t endOfBlock(std::size_t at) const
    {
        static const RE2 data{R"((?:\n[A-Za-z0-9+/]+=*\r?)*\n-----END )", RE2::Latin1};
        const std::size_t end = endOfLine(at);
        if (beginsPrivateKey(m_text.substr(at, end - at)))
            return endOfLine(std::min(m_text.find("-----END ", at), m_text.size()));
        re2::StringPiece rest{m_text.data() + end, m_text.size() - end};
        return RE2::Consume(&rest, data) ? endOfLine(m_text.size() - rest.size()) : end;
    }

    [[nodiscard]] std::size_t closingQuote(std::size_t begin, std::size_t limit)
    {
        const char quote = m_text[begin];
        for (std::size_t at = begin + 1; at < limit && !m_unclosed.contains(quote); ++at) {
            if (m_text[at] == quote)
                return at;
            at += m_text[at] == '\\' && quote == '"' ? 1U : 0U;
        }
        if (limit == m_text.size())
            m_unclosed.insert(quote);
        return nowhere;
    }

    /// Returns where it ends.
    std::size_t readValue(std::size_t begin, Assignment found)
    {
        const std::size_t lineEnd = endOfLine(begin);
        const bool isQuoted =
            begin < lineEnd && std::string_view{"\"'`"}.find(m_text[begin]) != nowhere;
        const std::size_t closing =
            isQuoted ? closingQuote(begin, found.isComment ? lineEnd : m_text.size()) : nowhere;
        // A shell goes on after the quote, as in 'it'\''s'.
        if (closing != nowhere
            && std::string_view{" \t\r\n,;#}"}.find(m_text.substr(closing + 1, 1)) != nowhere) {
            found.quoted = {begin, closing + 1};
            found.value = {begin + 1, closing};
        } else {
            const bool isBlock = m_text.substr(begin).starts_with("-----BEGIN ");
            std::string_view value =
                m_text.substr(begin, (isBlock ? endOfBlock(begin) : lineEnd) - begin);
            const std::size_t lastLine = value.rfind('\n') + 1;
            value =
                value.substr(0, std::min(value.find(" #", lastLine), value.find("\t#", lastLine)));
            found.quoted = found.value = {begin, begin + value.find_last_not_of(" \t\r") + 1};
        }
        for (const TextSpan& span : secretsInValue(found.name, found.value.in(m_text)))
            found.secrets.push_back({found.value.begin + span.begin, found.value.begin + span.end});
        return m_found.emplace_back(std::move(found)).quoted.end;
    }

    std::string_view m_text;
    Assignments m_found;
    /// So that the text is searched for each only once.
    std::set<char> m_unclosed;
};

/// The text of `within`, with the assignment's secrets replaced.
std::string withPlaceholders(std::string_view text, const Assignment& assignment, TextSpan within)
{
    std::string result;
    for (std::size_t number = 0; const TextSpan& secret : assignment.secrets) {
        result.append(TextSpan{within.begin, secret.begin}.in(text))
            .append(assignment.placeholders[number++]);
        within.begin = secret.end;
    }
    return result.append(within.in(text));
}

Assignments maskedIn(std::string_view text, const IsShown& isShown)
{
    Assignments all = assignmentsIn(text);
    std::erase_if(all, [&](const Assignment& each) {
        return each.secrets.empty() || isShown(each.name, each.value.in(text));
    });
    return all;
}

/// Each placeholder in the text, from its mark on.
std::vector<TextSpan> placeholdersIn(std::string_view text)
{
    const std::size_t length = placeholderFor({}, {}).size();
    std::vector<TextSpan> spans;
    for (std::size_t at = 0; (at = text.find(placeholderMark, at)) != nowhere; at += length)
        spans.push_back({at, std::min(at + length, text.size())});
    return spans;
}

class Unmasker {
public:
    Unmasker(std::string_view edited, std::string_view real, const IsShown& isShown)
        : m_edited{edited}, m_real{real}, m_isShown{isShown}, m_masked{maskedIn(real, isShown)},
          m_edits{assignmentsIn(edited)}
    {
        for (const Assignment& each : m_masked) {
            for (const std::string& placeholder : each.placeholders)
                m_byPlaceholder[placeholder.substr(placeholder.find(placeholderMark))] = &each;
            if (!each.isComment || !m_byName.contains(each.name))
                m_byName[each.name] = &each;
        }
        for (const Assignment& each : m_edits)
            m_editedNames.insert(each.name);
    }

    Substitute::Meaning result()
    {
        if (m_masked.size() == 1 && m_masked[0].quoted.in(m_real).size() == m_real.size()
            && !placeholdersIn(m_edited).empty())
            return {m_masked[0].placeholders[0], std::string{m_real}};
        for (const Assignment& edit : m_edits) {
            if (edit.name.empty())
                continue;
            copyUpTo(edit.quoted.begin);
            restore(edit);
            m_at = edit.quoted.end;
        }
        copyUpTo(m_edited.size());
        requireMasked();
        requireNoneLost();
        return std::move(m_meaning);
    }

private:
    void add(std::string_view shown, std::string_view written)
    {
        m_meaning.shown += shown;
        m_meaning.written += written;
    }

    /// Adds a part of the real text, which holds these of its secrets.
    void addReal(const Assignment& original, TextSpan part)
    {
        for (const TextSpan& secret : original.secrets) {
            const std::size_t begin = m_meaning.written.size() + secret.begin - part.begin;
            m_restored.push_back({begin, begin + secret.end - secret.begin});
        }
        add(withPlaceholders(m_real, original, part), part.in(m_real));
        m_kept.insert(&original);
    }

    /// Between assignments, only what stood alone comes back.
    void copyUpTo(std::size_t end)
    {
        const std::string_view text = TextSpan{std::exchange(m_at, end), end}.in(m_edited);
        std::size_t done = 0;
        for (const TextSpan& span : placeholdersIn(text)) {
            const auto found = m_byPlaceholder.find(span.in(text));
            if (found == m_byPlaceholder.end() || !found->second->name.empty())
                continue;
            std::string_view before = TextSpan{done, span.begin}.in(text);
            if (const auto prefix = wellKnownPrefixOf(found->second->value.in(m_real));
                before.ends_with(prefix))
                before.remove_suffix(prefix.size());
            add(before, before);
            addReal(*found->second, found->second->value);
            done = span.end;
        }
        add(text.substr(done), text.substr(done));
    }

    /// The real assignment that an edited one with a placeholder stands for, or null.
    [[nodiscard]] const Assignment* originalOf(const Assignment& edit) const
    {
        const std::string_view value = edit.value.in(m_edited);
        const auto spans = placeholdersIn(value);
        if (spans.empty())
            return nullptr;
        const auto named = m_byName.find(edit.name);
        const auto owner = m_byPlaceholder.find(spans[0].in(value));
        if (owner != m_byPlaceholder.end()) {
            const bool renamed =
                named == m_byName.end() && !m_editedNames.contains(owner->second->name);
            if (owner->second->name == edit.name || renamed)
                return owner->second;
        }
        return named == m_byName.end() ? nullptr : named->second;
    }

    void restore(const Assignment& edit)
    {
        const std::string_view text = edit.quoted.in(m_edited);
        const Assignment* original = originalOf(edit);
        if (original == nullptr) {
            add(text, text);
            return;
        }
        // The rest of an address may change around its one password.
        const TextSpan secret = original->secrets[0];
        const std::string& placeholder = original->placeholders[0];
        const std::size_t at = text.find(placeholder);
        if (original->secrets.size() > 1 || at == nowhere
            || secret.in(m_real).size() == original->value.in(m_real).size()) {
            addReal(*original, original->quoted);
            return;
        }
        add(text.substr(0, at), text.substr(0, at));
        addReal(*original, secret);
        add(text.substr(at + placeholder.size()), text.substr(at + placeholder.size()));
    }

    void requireMasked() const
    {
        std::map<std::size_t, std::size_t> beginByEnd;
        for (const Assignment& each : maskedIn(m_meaning.written, m_isShown)) {
            for (const TextSpan& secret : each.secrets)
                beginByEnd[secret.end] = secret.begin;
        }
        for (const TextSpan& restored : m_restored) {
            const auto around = beginByEnd.lower_bound(restored.end);
            if (around == beginByEnd.end() || around->second > restored.begin) {
                throw Error{ErrorCode::Forbidden,
                            "the change would put a secret where the sandbox could read it"};
            }
        }
    }

    void requireNoneLost() const
    {
        for (const TextSpan& span : placeholdersIn(m_meaning.written)) {
            const auto found = m_byPlaceholder.find(span.in(m_meaning.written));
            if (found != m_byPlaceholder.end() && !m_kept.contains(found->second)) {
                throw Error{ErrorCode::Forbidden,
                            "the change would leave a placeholder in a real value's place"};
            }
        }
    }

    std::string_view m_edited;
    std::string_view m_real;
    const IsShown& m_isShown;
    Assignments m_masked;
    Assignments m_edits;
    std::map<std::string, const Assignment*, std::less<>> m_byPlaceholder;
    std::map<std::string, const Assignment*> m_byName;
    std::set<std::string> m_editedNames;
    std::set<const Assignment*> m_kept;
    std::size_t m_at = 0;
    Substitute::Meaning m_meaning;
    /// In what is written.
    std::vector<TextSpan> m_restored;
};

} // namespace

Assignments assignmentsIn(std::string_view text)
{
    Assignments all = AssignmentReader{text}.read();
    std::map<std::string, int> counts;
    for (const bool comments : {false, true}) {
        for (Assignment& each : all | std::views::reverse) {
            for (const TextSpan& secret :
                 each.isComment == comments ? each.secrets : std::vector<TextSpan>{}) {
                const int earlier = counts[each.name]++;
                each.placeholders.push_back(placeholderFor(
                    earlier == 0 ? each.name : each.name + '#' + std::to_string(earlier),
                    secret.in(text)));
            }
        }
    }
    return all;
}

std::string maskedText(std::string_view text, const IsShown& isShown)
{
    std::string result;
    std::size_t at = 0;
    for (const Assignment& each : maskedIn(text, isShown))
        result +=
            withPlaceholders(text, each, {std::exchange(at, each.quoted.end), each.quoted.end});
    return result.append(text.substr(at));
}

Substitute::Meaning unmaskedText(std::string_view edited, std::string_view real,
                                 const IsShown& isShown)
{
    return Unmasker{edited, real, isShown}.result();
}

} // namespace cordon
