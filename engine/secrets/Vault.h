#pragma once

#include "engine/secrets/SecretStore.h"

namespace cordon {

/// The stored secrets of one data folder. A list there names them, and holds each value sealed,
/// or says that the keyring has it. They all stay where the first of them went.
///
/// Calls block and throw. Any thread may list; the other calls must not overlap.
class Vault {
public:
    explicit Vault(Path folder) : m_folder{std::move(folder)} {}

    [[nodiscard]] std::vector<StoredSecret> list() const;
    [[nodiscard]] SecretValue read(const std::string& name) const;
    /// These return a remark for the user, or nothing.
    [[nodiscard]] std::string write(const std::string& name, const SecretValue& value,
                                    TimePoint now) const;
    [[nodiscard]] std::string erase(const std::string& name) const;

private:
    Path m_folder;
};

} // namespace cordon
