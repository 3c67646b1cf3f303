cordon_test(AuditLogTest cordon_audit)
cordon_test(AuditApiTest cordon_audit)
