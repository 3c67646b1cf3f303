#include "ui/client/EngineWords.h"

#include <QCoreApplication>
#include <QRegularExpression>

namespace cordon::ui {
namespace {

/// A guest chooses parts of these sentences, and matching is not linear.
constexpr qsizetype longestMatched = 1000;
constexpr int deepestPhrase = 4;

const QRegularExpression& placeholders()
{
    static const QRegularExpression expression{"%([1-9])"};
    return expression;
}

/// `pattern` with `word` applied to its own words, and `part` to each placeholder's number.
template <typename Word, typename Part>
QString rebuilt(const QString& pattern, const Word& word, const Part& part)
{
    QString result;
    qsizetype done = 0;
    for (const QRegularExpressionMatch& place : placeholders().globalMatch(pattern)) {
        result += word(pattern.mid(done, place.capturedStart() - done)) + part(place.captured(1));
        done = place.capturedEnd();
    }
    return result + word(pattern.mid(done));
}

class Phrasebook {
public:
    /// `value` is the expression for a placeholder that is no phrase.
    Phrasebook(const QList<const char*>& patterns, const QString& value)
    {
        const auto literal = [](const QString& words) { return QRegularExpression::escape(words); };
        const auto group = [&value](const QString& number) {
            return "(?<part" + number + '>' + (number < "8" ? value : ".+") + ')';
        };
        for (const char* pattern : patterns) {
            const QString whole =
                QRegularExpression::anchoredPattern(rebuilt(pattern, literal, group));
            m_phrases.append(
                {pattern, QRegularExpression{whole, QRegularExpression::CaseInsensitiveOption}});
        }
    }

    [[nodiscard]] QString translate(const QString& words, int depth = 0) const
    {
        const char* const probe = m_phrases.last().first;
        if (words.isEmpty() || words.size() > longestMatched || depth == deepestPhrase
            || local(probe) == probe)
            return words;
        for (const auto& [pattern, expression] : m_phrases) {
            const QRegularExpressionMatch found = expression.match(words);
            if (!found.hasMatch())
                continue;
            return rebuilt(local(pattern), std::identity{}, [&](const QString& number) {
                const QString part = found.captured("part" + number);
                return number < "8" ? part : translate(part, depth + 1);
            });
        }
        return words;
    }

private:
    static QString local(const char* pattern)
    {
        return QCoreApplication::translate("Engine", pattern);
    }

    QList<std::pair<const char*, QRegularExpression>> m_phrases;
};

} // namespace

QString localReason(const QString& words)
{
    static const Phrasebook reasons{reasonPatterns(), ".+?"};
    return words.endsWith('.') ? reasons.translate(words.chopped(1)) + '.'
                               : reasons.translate(words);
}

QString localDeed(const QString& summary)
{
    static const Phrasebook deeds{deedPatterns(), R"(\*\*[^*]*\*\*|[0-9]+)"};
    return deeds.translate(summary);
}

} // namespace cordon::ui
