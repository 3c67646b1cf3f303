#include "engine/audit/PayloadKeys.h"

#include "engine/audit/Store.h"
#include "engine/base/Error.h"
#include "engine/base/Json.h"
#include "engine/base/Stored.h"
#include "engine/base/Text.h"
#include "engine/crypto/Seal.h"
#include "engine/keyring/Keyring.h"

#include <algorithm>
#include <ranges>

namespace cordon {
namespace {

constexpr int formatVersion = 1;

struct KeyList {
    /// Marks this log's items in the keyring.
    std::string id = randomHex(16);
    /// A key is empty if the keyring has it.
    PayloadKeys::Keys keys;
};

KeyList load(const Path& file)
{
    if (!std::filesystem::exists(file))
        throw Error{ErrorCode::Storage, "the list of keys " + file.string() + " is missing"};
    return readStored(file, formatVersion, [](const Json& stored) {
        KeyList list{stored.at("id")};
        for (const Json& key : stored.at("keys"))
            list.keys[key.at("number")] = fromHex(key.value("key", ""));
        return list;
    });
}

void save(const Path& file, const KeyList& list)
{
    Json keys = Json::array();
    for (const auto& [number, key] : list.keys) {
        keys.push_back({{"number", number}});
        if (!key.empty())
            keys.back()["key"] = toHex(key);
    }
    writeStoredJson(file, formatVersion, {{"id", list.id}, {"keys", keys}});
}

std::string itemName(std::int64_t number)
{
    return "audit log key " + std::to_string(number);
}

/// Gives the keyring the file's keys, and adds to `known` all that can be had. The file keeps a key
/// until the keyring has given it back. False if the keyring cannot be used.
bool exchangeWithKeyring(KeyList& list, PayloadKeys::Keys& known)
try {
    std::ranges::copy_if(list.keys, std::inserter(known, known.end()),
                         [](const auto& entry) { return !entry.second.empty(); });
    Keyring keyring{list.id};
    for (auto& [number, key] : list.keys) {
        if (!key.empty())
            keyring.write(itemName(number), SecretValue::fromText(toHex(key)));
        const auto kept = keyring.read(itemName(number));
        if (kept && (key.empty() || toHex(key) == kept->reveal())) {
            known[number] = fromHex(kept->reveal());
            key.clear();
        }
    }
    return true;
} catch (const Error&) {
    return false;
}

} // namespace

PayloadKeys::PayloadKeys(const Paths& paths) : m_file{payloadKeysFile(paths)} {}

PayloadKeys::Key PayloadKeys::forWriting()
{
    const std::lock_guard lock{m_mutex};
    KeyList list = load(m_file);
    const Keys before = list.keys;
    const bool reached = exchangeWithKeyring(list, m_known);
    if (m_known.empty()) {
        const std::int64_t number = list.keys.empty() ? 1 : list.keys.rbegin()->first + 1;
        m_known[number] = list.keys[number] = randomBytes(sealKeyBytes);
        if (reached)
            exchangeWithKeyring(list, m_known);
    }
    if (list.keys != before)
        save(m_file, list);
    return {m_known.rbegin()->first, m_known.rbegin()->second};
}

std::string PayloadKeys::get(std::int64_t number)
{
    const std::lock_guard lock{m_mutex};
    if (const auto found = m_known.find(number); found != m_known.end())
        return found->second;
    const KeyList list = load(m_file);
    const auto entry = list.keys.find(number);
    if (entry == list.keys.end())
        return {};
    if (!entry->second.empty())
        return m_known[number] = entry->second;
    std::optional<SecretValue> kept;
    try {
        kept = Keyring{list.id}.read(itemName(number));
    } catch (const Error& error) {
        throw Error{ErrorCode::Unavailable,
                    std::string{"the key of these events is in the desktop keyring, and "}
                        + error.what()
                        + ". Unlock it; if the engine was started outside your desktop session, "
                          "run `cordon engine stop` and try again from there"};
    }
    if (!kept) {
        throw Error{ErrorCode::Storage, "the keyring no longer has \""
                                            + Keyring::labelOf(itemName(number))
                                            + "\"; restore the log from a backup"};
    }
    return m_known[number] = fromHex(kept->reveal());
}

bool PayloadKeys::inKeyring() const
{
    return std::ranges::all_of(load(m_file).keys | std::views::values, &std::string::empty);
}

PayloadKeys::Keys PayloadKeys::all()
{
    Keys keys = load(m_file).keys;
    for (auto& [number, key] : keys)
        key = get(number);
    return keys;
}

void PayloadKeys::install(const Paths& paths, const Keys& keys)
{
    save(payloadKeysFile(paths), {.keys = keys});
}

} // namespace cordon
