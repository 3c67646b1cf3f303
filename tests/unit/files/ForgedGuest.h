#pragma once

#include "engine/files/FileGate.h"

#include <QTemporaryDir>

namespace cordon::test {

/// A guest that writes its own FUSE requests, with no kernel to stop it, to a real gate on a
/// scratch repository. Each call returns the reply's error number, or 0.
class ForgedGuest {
public:
    /// Whether those made from now on open their files, as a container's kernel does, or name them
    /// by node alone, as a machine's does.
    static inline bool sendsOpens = true;
    /// For initTestCase_data() and init(), to run every test with both.
    static void addKinds();
    static void takeKind();

    /// `setUp` is a shell script that runs in the workspace first. `outside` lies beside it.
    /// By default it is writable, and has nobody to ask.
    explicit ForgedGuest(const std::string& setUp = {},
                         const std::function<void(FileGate::Settings&)>& adjust = {});

    /// Replaces the gate, as a sandbox's next start does.
    void restart(FileGate::Settings settings);

    int send(std::uint32_t opcode, NodeId node, const std::string& body);
    /// Looks up each component. 0 if there is no such entry.
    NodeId find(const std::string& path);

    /// Opens and truncates it, or creates it, and writes.
    int write(const std::string& path, const std::string& content = "guest\n", mode_t mode = 0644);
    struct OpenFile {
        NodeId node = 0;
        std::uint64_t handle = 0;
    };
    int open(const std::string& path, std::uint32_t flags, OpenFile& file);
    int write(const OpenFile& file, const std::string& content, std::uint64_t offset = 0);
    [[nodiscard]] std::string read(const OpenFile& file);
    void close(const OpenFile& file);
    int makeFolder(const std::string& path);
    int makeNode(const std::string& path, mode_t mode);
    int symlink(const std::string& target, const std::string& path);
    int link(const std::string& existing, const std::string& path);
    int remove(const std::string& path);
    int rename(const std::string& from, const std::string& to, std::uint32_t flags = 0);
    int chmod(const std::string& path, mode_t mode);
    [[nodiscard]] std::string read(const std::string& path);
    /// Runs steps such as "mkdir a; write a/b one_line|next; mv a c", and returns the last one's
    /// error. A step before it that fails is -1.
    int perform(const std::string& steps);
    int step(const std::vector<std::string>& words);

    [[nodiscard]] std::vector<std::string> list(const std::string& folder);
    /// Every name, mode, link and content on the host, outside the workspace too.
    [[nodiscard]] std::string snapshot() const;
    std::string onHost(const std::string& script) const;

    template <typename Struct>
    [[nodiscard]] Struct replyAs(std::size_t offset = 0) const
    {
        Struct value{};
        reply.copy(reinterpret_cast<char*>(&value), sizeof value, offset);
        return value;
    }

    QTemporaryDir scratch;
    QTemporaryDir own;
    Path root = Path{scratch.path().toStdString()} / "shop";
    std::vector<FileEvent> events;
    /// The code of each notification.
    std::vector<int> notifications;
    /// The last reply's body.
    std::string reply;
    /// Taken before the last step of perform().
    std::string before;
    /// What the last request was held for.
    std::optional<FileQuestion> question;
    std::optional<FileGate> gate;

private:
    int sendNamed(std::uint32_t opcode, const std::string& path, std::string_view head,
                  const std::string& tail = {});

    int m_error = 0;
    bool m_opens = true;
};

} // namespace cordon::test
