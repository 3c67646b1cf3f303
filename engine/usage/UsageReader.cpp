#include "engine/usage/UsageReader.h"

#include "engine/base/Numbers.h"
#include "engine/base/OrNull.h"
#include "engine/base/Text.h"

#include <algorithm>
#include <array>

namespace cordon {
namespace {

using namespace std::string_view_literals;

/// No call comes near it, and no sum of such counts overflows.
constexpr std::uint64_t maxCount = 1'000'000'000;

constexpr std::array countNames{
    // Anthropic, and OpenAI's Responses and Realtime.
    "usage.input_tokens"sv, "usage.output_tokens"sv, "usage.cache_read_input_tokens"sv,
    "usage.cache_creation_input_tokens"sv, "usage.input_tokens_details.cached_tokens"sv,
    "usage.input_token_details.cached_tokens"sv,
    // OpenAI's Chat Completions and embeddings.
    "usage.prompt_tokens"sv, "usage.completion_tokens"sv, "usage.total_tokens"sv,
    "usage.prompt_tokens_details.cached_tokens"sv,
    // Gemini.
    "usageMetadata.promptTokenCount"sv, "usageMetadata.toolUsePromptTokenCount"sv,
    "usageMetadata.cachedContentTokenCount"sv, "usageMetadata.candidatesTokenCount"sv,
    "usageMetadata.thoughtsTokenCount"sv, "usageMetadata.totalTokenCount"sv};

bool dropPrefix(std::string_view& text, std::string_view prefix)
{
    const bool has = text.starts_with(prefix);
    text.remove_prefix(has ? prefix.size() : 0);
    return has;
}

Usage::Count sum(Usage::Count one, Usage::Count other)
{
    return one || other ? Usage::Count{one.value_or(0) + other.value_or(0)} : std::nullopt;
}

Usage::Count less(Usage::Count whole, Usage::Count part)
{
    return whole ? Usage::Count{*whole - std::min(*whole, part.value_or(0))} : std::nullopt;
}

} // namespace

std::uint64_t Usage::total() const
{
    return sum(sum(input, output), sum(cacheRead, cacheWrite)).value_or(0);
}

void Usage::add(const Usage& other)
{
    *this = {sum(input, other.input),
             sum(cacheRead, other.cacheRead),
             sum(cacheWrite, other.cacheWrite),
             sum(output, other.output),
             other.model,
             complete && other.complete};
}

Json Usage::toJson() const
{
    return {{"input_tokens", orNull(input)},
            {"cache_read_tokens", orNull(cacheRead)},
            {"cache_write_tokens", orNull(cacheWrite)},
            {"output_tokens", orNull(output)},
            {"model", model.empty() ? Json{} : Json(model)},
            {"complete", complete}};
}

UsageReader::UsageReader(bool events)
    : m_walker{events, [this](std::string_view path, std::string_view value) { note(path, value); }}
{
}

void UsageReader::note(std::string_view path, std::string_view value)
{
    // Anthropic's first event has counts that its last one corrects.
    const bool isEarly = dropPrefix(path, "message.");
    if (!isEarly)
        dropPrefix(path, "response.");
    if (path == "model" || path == "modelVersion")
        m_model = validUtf8(value);
    m_failed = m_failed || (path == "type" && (value == "response.failed" || value == "error"));
    m_final = m_final || path == "candidates.finishReason" || path == "promptFeedback.blockReason";
    // Some servers repeat a chat's counts in every chunk.
    m_hasChoices = m_hasChoices || path.starts_with("choices.");
    m_choiceEnded = m_choiceEnded || path == "choices.finish_reason";
    const auto* name = std::ranges::find(countNames, path);
    const auto number = wholeNumber<std::uint64_t>(value);
    if (name == countNames.end() || !number || *number > maxCount)
        return;
    m_counts[*name] = *number;
    m_final = m_final || (!isEarly && path.starts_with("usage."));
}

Usage::Count UsageReader::count(std::initializer_list<std::string_view> names) const
{
    for (const std::string_view name : names) {
        if (const auto found = m_counts.find(name); found != m_counts.end())
            return found->second;
    }
    return std::nullopt;
}

Usage UsageReader::usage() const
{
    // Anthropic counts what was cached beside the input; the others count it within.
    const Usage::Count within = count(
        {"usage.input_tokens_details.cached_tokens", "usage.input_token_details.cached_tokens",
         "usage.prompt_tokens_details.cached_tokens", "usageMetadata.cachedContentTokenCount"});
    const Usage::Count prompt =
        sum(count({"usage.input_tokens", "usage.prompt_tokens", "usageMetadata.promptTokenCount"}),
            count({"usageMetadata.toolUsePromptTokenCount"}));
    Usage::Count output = sum(count({"usage.output_tokens", "usage.completion_tokens",
                                     "usageMetadata.candidatesTokenCount"}),
                              count({"usageMetadata.thoughtsTokenCount"}));
    if (!output && prompt)
        output = less(count({"usage.total_tokens", "usageMetadata.totalTokenCount"}), prompt);
    return {.input = less(prompt, within),
            .cacheRead = within ? within : count({"usage.cache_read_input_tokens"}),
            .cacheWrite = within ? std::nullopt : count({"usage.cache_creation_input_tokens"}),
            .output = output,
            .model = m_model,
            .complete = m_final && m_hasChoices == m_choiceEnded && prompt && output};
}

} // namespace cordon
