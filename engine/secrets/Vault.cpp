#include "engine/secrets/Vault.h"

#include "engine/base/Json.h"
#include "engine/base/Stored.h"
#include "engine/base/Text.h"
#include "engine/crypto/Fields.h"
#include "engine/crypto/Seal.h"
#include "engine/keyring/Keyring.h"

namespace cordon {
namespace {

namespace fs = std::filesystem;

constexpr int vaultVersion = 1;

struct Entry {
    TimePoint setAt;
    /// Empty if the keyring has the value.
    std::string sealed;
};

struct Index {
    /// Marks this folder's items in the keyring, and goes with the folder if it is moved.
    std::string id = randomHex(16);
    std::map<std::string, Entry> entries;
};

Index load(const Path& folder)
{
    const Path file = folder / "secrets.json";
    if (!fs::exists(file))
        return {};
    return readStored(file, vaultVersion, [](const Json& stored) {
        Index index{stored.at("id")};
        for (const auto& [name, entry] : stored.at("secrets").items()) {
            index.entries[name] = {parseTime(entry.at("set_at").get<std::string>()),
                                   fromHex(entry.value("sealed", ""))};
        }
        return index;
    });
}

void save(const Path& folder, const Index& index)
{
    Json secrets = Json::object();
    for (const auto& [name, entry] : index.entries) {
        secrets[name] = {{"set_at", formatTime(entry.setAt)}};
        if (!entry.sealed.empty())
            secrets[name]["sealed"] = toHex(entry.sealed);
    }
    writeStoredJson(makePrivateFolder(folder) / "secrets.json", vaultVersion,
                    {{"id", index.id}, {"secrets", secrets}});
}

std::string keyIn(const Path& folder)
{
    const Path file = folder / "key";
    std::string key = fs::exists(file) ? readFile(file) : "";
    if (key.size() != sealKeyBytes) {
        throw Error{ErrorCode::Storage,
                    "the key of the secrets, " + file.string()
                        + ", is missing or damaged; restore it, or remove each secret with `cordon "
                          "secret rm` and set it again"};
    }
    if ((fs::status(file).permissions() & (fs::perms::group_all | fs::perms::others_all))
        != fs::perms::none) {
        throw Error{ErrorCode::Storage, "the key of the secrets is open to others; run `chmod 600 "
                                            + file.string() + '`'};
    }
    return key;
}

/// So that a sealed value cannot be moved to a name that other hosts are bound to.
std::string contextOf(const std::string& name)
{
    return packFields({"cordon secret 1", name});
}

[[noreturn]] void failForKeyring(const std::string& action, const Error& cause)
{
    throw Error{ErrorCode::Unavailable,
                "cannot " + action + ": Cordon's secrets are in the desktop keyring, and "
                    + cause.what()
                    + ". Unlock it; if the engine was started outside your desktop session, run "
                      "`cordon engine stop` and try again from there"};
}

} // namespace

std::vector<StoredSecret> Vault::list() const
{
    std::vector<StoredSecret> secrets;
    for (const auto& [name, entry] : load(m_folder).entries)
        secrets.push_back({name, entry.sealed.empty(), entry.setAt});
    return secrets;
}

SecretValue Vault::read(const std::string& name) const
{
    const Index index = load(m_folder);
    const std::string advice = "; run `cordon secret set " + printable(name) + '`';
    const auto entry = index.entries.find(name);
    if (entry == index.entries.end())
        throw Error{ErrorCode::NotFound, "the secret " + printable(name) + " is not set" + advice};
    if (const std::string& sealed = entry->second.sealed; !sealed.empty()) {
        if (const auto value = unseal(keyIn(m_folder), contextOf(name), sealed))
            return SecretValue{*value};
        throw Error{ErrorCode::Storage, "the stored secret " + name + " is damaged" + advice};
    }
    try {
        if (const auto value = Keyring{index.id}.read(name))
            return *value;
    } catch (const Error& error) {
        failForKeyring("read the secret " + name, error);
    }
    throw Error{ErrorCode::Storage, "the keyring no longer has the secret " + name + advice};
}

std::string Vault::write(const std::string& name, const SecretValue& value, TimePoint now) const
{
    Index index = load(m_folder);
    const bool isFirst = index.entries.empty();
    bool inKeyring = isFirst || index.entries.begin()->second.sealed.empty();
    std::string remark;
    std::optional<Keyring> keyring;
    try {
        if (inKeyring)
            keyring.emplace(index.id);
    } catch (const Error& error) {
        if (!isFirst)
            failForKeyring("set the secret " + name, error);
        inKeyring = false;
        remark = "secrets go to an encrypted file, because the keyring cannot be used: "
                 + std::string{error.what()};
        replaceFile(makePrivateFolder(m_folder) / "key", randomBytes(sealKeyBytes));
    }
    if (keyring)
        keyring->write(name, value);
    index.entries[name] = {now,
                           inKeyring ? "" : seal(keyIn(m_folder), contextOf(name), value.reveal())};
    save(m_folder, index);
    return remark;
}

std::string Vault::erase(const std::string& name) const
{
    Index index = load(m_folder);
    const auto entry = index.entries.extract(name);
    if (!entry)
        return {};
    // First, because a revocation must not depend on the keyring.
    save(m_folder, index);
    try {
        if (entry.mapped().sealed.empty())
            Keyring{index.id}.erase(name);
        return {};
    } catch (const Error& error) {
        return "Cordon no longer uses " + name + ", but could not delete the keyring's item \""
               + Keyring::labelOf(name) + "\": " + error.what();
    }
}

} // namespace cordon
