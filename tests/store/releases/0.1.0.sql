BEGIN TRANSACTION;
CREATE TABLE accounts (
	account_id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	address TEXT, 
	sealed_settings TEXT, 
	timezone TEXT, 
	reply_token TEXT NOT NULL, 
	api_token TEXT NOT NULL, 
	revision INTEGER NOT NULL, 
	fold_version INTEGER, 
	last_scan_at DATETIME, 
	heartbeat_at DATETIME, 
	scan_requested_at DATETIME, 
	UNIQUE (address)
);
INSERT INTO "accounts" VALUES(1,'sam@example.com','gAAAAABrLtxKI1jYj_fGR_hFmh0WIQJdl4RuDQM6rcMdIwD9mzQynEyXY60zi2qsj_eiNJWb8jfkMgkF4pSeY5W3adsiAqMoVspZOhFb6Lxz-igygaxIZJ5kuhR2v62PN9nfXOb85f1Z-7Q64Np1dVhsMZFyBZOPlYeajCkUb65OFhlek5nXNgf7SLm02h90AMmj09rwgrPVuU0k9TjvhsReHsCMx_zTk_xj8GCcJ8LhG3BBc44O0dsyuvrNCrzQU3AlPmRXNSESHGGAq8LKW9vX8ln_wb4_BIBAa1oGTtctUDD9dvtjU-MGp_2nukaXcVxiHqmvgMu-UiDLzd79hwNe6v5ms7wgh_PWhgfYfxWeh9szUpnenyDAlc6vZknRUymMiVoG-kWowALNdzVAiehkwV210MmTKA==','America/New_York','be74c188e3d307e68ff5','iHqf_bLfthm-UjKyuyTU1JEpc3XieHTunylROPEtYz8',9,1,'2026-03-08 17:00:00.000000',NULL,NULL);
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0004');
CREATE TABLE announcements (
	account_id INTEGER NOT NULL, 
	topic TEXT NOT NULL, 
	outgoing_id TEXT NOT NULL, 
	day DATE NOT NULL, 
	PRIMARY KEY (account_id, topic, outgoing_id), 
	FOREIGN KEY(account_id, outgoing_id) REFERENCES outbox (account_id, outgoing_id) ON DELETE CASCADE, 
	FOREIGN KEY(account_id) REFERENCES accounts (account_id) ON DELETE CASCADE
);
INSERT INTO "announcements" VALUES(1,'order a484287d7b80c04a','e015bd91f1eb','2026-03-08');
INSERT INTO "announcements" VALUES(1,'question a484287d7b80c04a','e015bd91f1eb','2026-03-08');
INSERT INTO "announcements" VALUES(1,'question bb7910d3a10f3d79','e015bd91f1eb','2026-03-08');
INSERT INTO "announcements" VALUES(1,'welcome','e015bd91f1eb','2026-03-08');
INSERT INTO "announcements" VALUES(1,'warning e104281cb6f0e74a 2026-03-12','e015bd91f1eb','2026-03-08');
INSERT INTO "announcements" VALUES(1,'order bb7910d3a10f3d79','e015bd91f1eb','2026-03-08');
INSERT INTO "announcements" VALUES(1,'order f801b7600ed7c50f','e015bd91f1eb','2026-03-08');
INSERT INTO "announcements" VALUES(1,'order e104281cb6f0e74a','e015bd91f1eb','2026-03-08');
INSERT INTO "announcements" VALUES(1,'order 43968a0d1cd90e8f','e015bd91f1eb','2026-03-08');
INSERT INTO "announcements" VALUES(1,'question 43968a0d1cd90e8f','e015bd91f1eb','2026-03-08');
CREATE TABLE cursors (
	account_id INTEGER NOT NULL, 
	folder TEXT NOT NULL, 
	uid_validity BIGINT NOT NULL, 
	next_uid BIGINT NOT NULL, 
	first_new_uid BIGINT NOT NULL, 
	since DATE NOT NULL, 
	PRIMARY KEY (account_id, folder), 
	FOREIGN KEY(account_id) REFERENCES accounts (account_id) ON DELETE CASCADE
);
INSERT INTO "cursors" VALUES(1,'[Gmail]/All Mail',11,12,10,'2025-11-08');
INSERT INTO "cursors" VALUES(1,'[Gmail]/Sent Mail',11,3,1,'2025-11-08');
CREATE TABLE decisions (
	account_id INTEGER NOT NULL, 
	number INTEGER NOT NULL, 
	command_number INTEGER NOT NULL, 
	decision TEXT NOT NULL, 
	PRIMARY KEY (account_id, number), 
	FOREIGN KEY(account_id) REFERENCES accounts (account_id) ON DELETE CASCADE
);
INSERT INTO "decisions" VALUES(1,1,1,'{"action":"returned","made_on":"2026-03-08","refs":["3fc4d3029cc21cf4d559"]}');
INSERT INTO "decisions" VALUES(1,2,2,'{"action":"note","made_on":"2026-03-08","refs":["2afd69a7129438786ccd","024f97b18617edc517b0","ee68f6d5b4d129f32db6"],"text":"The receipt is in the blue folder, größe M"}');
INSERT INTO "decisions" VALUES(1,3,3,'{"action":"policy","made_on":"2026-03-08","text":"Bramble","shop":"bramble.example","days":30,"months":1,"starts":"order"}');
INSERT INTO "decisions" VALUES(1,4,4,'{"action":"policy","made_on":"2026-03-08","text":"Cobalt","shop":"cobalt.example","days":45,"starts":"delivery"}');
INSERT INTO "decisions" VALUES(1,5,5,'{"action":"deadline","made_on":"2026-03-08","refs":["fb87de528e7f92cc573f"],"day":"2026-03-30"}');
INSERT INTO "decisions" VALUES(1,6,6,'{"action":"snooze","made_on":"2026-03-08","refs":["fb87de528e7f92cc573f"],"day":"2026-03-11"}');
INSERT INTO "decisions" VALUES(1,7,7,'{"action":"add","made_on":"2026-03-08","refs":["added-40a19acac9b9af7c"],"day":"2026-03-25","purchase":{"merchant_name":"Corner Shop","item":"Umbrella","amount":"20.00","currency":"USD"}}');
INSERT INTO "decisions" VALUES(1,8,8,'{"action":"digest_time","made_on":"2026-03-08","at":"07:00:00"}');
CREATE TABLE digest_days (
	account_id INTEGER NOT NULL, 
	day DATE NOT NULL, 
	outgoing_id TEXT, 
	PRIMARY KEY (account_id, day), 
	FOREIGN KEY(account_id, outgoing_id) REFERENCES outbox (account_id, outgoing_id) ON DELETE CASCADE, 
	FOREIGN KEY(account_id) REFERENCES accounts (account_id) ON DELETE CASCADE
);
INSERT INTO "digest_days" VALUES(1,'2026-03-08','e015bd91f1eb');
CREATE TABLE mails (
	account_id INTEGER NOT NULL, 
	mail_id TEXT NOT NULL, 
	outcome TEXT NOT NULL, 
	reading TEXT NOT NULL, 
	reader_version INTEGER NOT NULL, 
	link TEXT, 
	check_requested BOOLEAN NOT NULL, 
	recorded_at DATETIME NOT NULL, 
	PRIMARY KEY (account_id, mail_id), 
	FOREIGN KEY(account_id) REFERENCES accounts (account_id) ON DELETE CASCADE
);
INSERT INTO "mails" VALUES(1,'2afd69a7129438786ccd','order','{"mail_id":"2afd69a7129438786ccd","message_id":"179823316280.4282.12298414746383151411@mail.example","outcome":"order","reason":"A confirmation with an order id or an amount.","facts":{"type":"confirmation","sent_at":"2026-02-06T17:00:00Z","sent_on":"2026-02-06","merchant_domain":"aldergoods.example","merchant_name":"Alder Goods","fingerprint":"7fc62480b7ce9f6e86d1","mentions":[{"order_id":"48213","items":["Wool jacket"],"amount":"120.00","currency":"USD","purchase_date":"2026-02-06","windows":[{"days":30,"starts":"delivery","quote":"You can return any item within 30 days of delivery."}]}]},"sender_domain":"aldergoods.example","sent_on":"2026-02-06"}',1,'NEW_ORDER',0,'2026-03-08 17:00:00.000000');
INSERT INTO "mails" VALUES(1,'024f97b18617edc517b0','order','{"mail_id":"024f97b18617edc517b0","message_id":"179823316280.4282.15340163148298062478@mail.example","outcome":"order","reason":"A shipping notice with an order id or a tracking number.","facts":{"type":"shipping","sent_at":"2026-02-08T17:00:00Z","sent_on":"2026-02-08","merchant_domain":"aldergoods.example","merchant_name":"Alder Goods","fingerprint":"d523f7a61d887cb8dd30","mentions":[{"order_id":"48213","tracking_numbers":["1Z999AA10123456784"],"ship_date":"2026-02-08"}]},"sender_domain":"aldergoods.example","sent_on":"2026-02-08"}',1,'MERGE_BY_ORDER_ID',0,'2026-03-08 17:00:00.000000');
INSERT INTO "mails" VALUES(1,'ee68f6d5b4d129f32db6','order','{"mail_id":"ee68f6d5b4d129f32db6","message_id":"179823316281.4282.13094744324007535424@mail.example","outcome":"order","reason":"A delivery notice with an order id or a tracking number.","facts":{"type":"delivery","sent_at":"2026-02-10T17:00:00Z","sent_on":"2026-02-10","merchant_domain":"aldergoods.example","merchant_name":"Alder Goods","fingerprint":"66f78369e03658b428da","mentions":[{"order_id":"48213","delivery_date":"2026-02-10"}]},"sender_domain":"aldergoods.example","sent_on":"2026-02-10"}',1,'MERGE_BY_ORDER_ID',0,'2026-03-08 17:00:00.000000');
INSERT INTO "mails" VALUES(1,'e0e2a960e9ac7280887d','order','{"mail_id":"e0e2a960e9ac7280887d","message_id":"179823316281.4282.2651260984739176335@mail.example","outcome":"order","reason":"A confirmation with an order id or an amount.","facts":{"type":"confirmation","sent_at":"2026-02-10T17:00:00Z","sent_on":"2026-02-10","merchant_domain":"bramble.example","merchant_name":"Bramble","fingerprint":"fef9c9d3b0f051a1eabe","mentions":[{"order_id":"51001","items":["Desk lamp"],"amount":"120.00","currency":"USD","purchase_date":"2026-02-10"}]},"sender_domain":"bramble.example","sent_on":"2026-02-10"}',1,'NEW_ORDER',0,'2026-03-08 17:00:00.000000');
INSERT INTO "mails" VALUES(1,'fb87de528e7f92cc573f','order','{"mail_id":"fb87de528e7f92cc573f","message_id":"179823316282.4282.10961505304154714959@mail.example","outcome":"order","reason":"A confirmation with an order id or an amount.","facts":{"type":"confirmation","sent_at":"2026-03-01T17:00:00Z","sent_on":"2026-03-01","merchant_domain":"bramble.example","merchant_name":"Bramble","fingerprint":"d16b28a8e4b80bcf8d69","mentions":[{"order_id":"51002","items":["Linen sheet"],"amount":"120.00","currency":"USD","purchase_date":"2026-03-01"}]},"sender_domain":"bramble.example","sent_on":"2026-03-01"}',1,'NEW_ORDER',0,'2026-03-08 17:00:00.000000');
INSERT INTO "mails" VALUES(1,'3fc4d3029cc21cf4d559','order','{"mail_id":"3fc4d3029cc21cf4d559","message_id":"179823316282.4282.5713967238670486095@mail.example","outcome":"order","reason":"A confirmation with an order id or an amount.","facts":{"type":"confirmation","sent_at":"2026-03-02T17:00:00Z","sent_on":"2026-03-02","merchant_domain":"cobalt.example","merchant_name":"Cobalt","fingerprint":"d8c9148e641f18152ac2","mentions":[{"order_id":"62001","items":["Kettle"],"amount":"120.00","currency":"USD","purchase_date":"2026-03-02","last_days":[{"day":"2026-04-03","quote":"Return by April 3, 2026."}]}]},"sender_domain":"cobalt.example","sent_on":"2026-03-02"}',1,'NEW_ORDER',0,'2026-03-08 17:00:00.000000');
INSERT INTO "mails" VALUES(1,'0499c38fc2e73a282cb7','order','{"mail_id":"0499c38fc2e73a282cb7","message_id":"179823316282.4282.5063894320687729729@mail.example","outcome":"order","reason":"A confirmation with an order id or an amount.","facts":{"type":"confirmation","sent_at":"2026-03-03T17:00:00Z","sent_on":"2026-03-03","merchant_domain":"cobalt.example","merchant_name":"Cobalt","fingerprint":"3fc5d1b29bad09093704","mentions":[{"order_id":"62002","items":["Toaster"],"amount":"120.00","currency":"USD","purchase_date":"2026-03-03"}]},"sender_domain":"cobalt.example","sent_on":"2026-03-03"}',1,'NEW_ORDER',0,'2026-03-08 17:00:00.000000');
INSERT INTO "mails" VALUES(1,'515a2605eba98680c5db','order','{"mail_id":"515a2605eba98680c5db","message_id":"179823316283.4282.611342928427960280@mail.example","outcome":"order","reason":"A confirmation with an order id or an amount.","facts":{"type":"confirmation","sent_at":"2026-02-20T17:00:00Z","sent_on":"2026-02-20","merchant_domain":"cobalt.example","merchant_name":"Cobalt","fingerprint":"b478ac12f852a21990d5","mentions":[{"order_id":"62003","items":["Blender"],"amount":"120.00","currency":"USD","purchase_date":"2026-02-20"}]},"sender_domain":"cobalt.example","sent_on":"2026-02-20"}',1,'NEW_ORDER',0,'2026-03-08 17:00:00.000000');
INSERT INTO "mails" VALUES(1,'ac79fea7a32f454eaed1','update','{"mail_id":"ac79fea7a32f454eaed1","message_id":"179823316283.4282.16928264107477332129@mail.example","outcome":"update","reason":"A refund, which can only change an order.","facts":{"type":"refund","sent_at":"2026-03-04T17:00:00Z","sent_on":"2026-03-04","merchant_domain":"cobalt.example","merchant_name":"Cobalt","fingerprint":"cc5fc65c12bd286915a0","mentions":[{"order_id":"62003","refund_amount":"120.00"}]},"sender_domain":"cobalt.example","sent_on":"2026-03-04"}',1,'MERGE_BY_ORDER_ID',0,'2026-03-08 17:00:00.000000');
CREATE TABLE model_answers (
	account_id INTEGER NOT NULL, 
	question_key TEXT NOT NULL, 
	answer TEXT NOT NULL, 
	PRIMARY KEY (account_id, question_key), 
	FOREIGN KEY(account_id) REFERENCES accounts (account_id) ON DELETE CASCADE
);
CREATE TABLE model_questions (
	account_id INTEGER NOT NULL, 
	mail_id TEXT NOT NULL, 
	on_request BOOLEAN NOT NULL, 
	is_waiting BOOLEAN NOT NULL, 
	PRIMARY KEY (account_id, mail_id), 
	FOREIGN KEY(account_id) REFERENCES accounts (account_id) ON DELETE CASCADE
);
CREATE TABLE model_usage (
	account_id INTEGER NOT NULL, 
	day DATE NOT NULL, 
	calls INTEGER NOT NULL, 
	input_tokens INTEGER NOT NULL, 
	output_tokens INTEGER NOT NULL, 
	cache_hits INTEGER NOT NULL, 
	PRIMARY KEY (account_id, day), 
	FOREIGN KEY(account_id) REFERENCES accounts (account_id) ON DELETE CASCADE
);
CREATE TABLE orders (
	account_id INTEGER NOT NULL, 
	order_key TEXT NOT NULL, 
	number INTEGER NOT NULL, 
	code TEXT NOT NULL, 
	refs TEXT NOT NULL, 
	body TEXT, 
	merged_into TEXT, 
	PRIMARY KEY (account_id, order_key), 
	FOREIGN KEY(account_id) REFERENCES accounts (account_id) ON DELETE CASCADE
);
INSERT INTO "orders" VALUES(1,'e104281cb6f0e74a',0,'C8K','2afd69a7129438786ccd 024f97b18617edc517b0 ee68f6d5b4d129f32db6','{"refs":["2afd69a7129438786ccd","024f97b18617edc517b0","ee68f6d5b4d129f32db6"],"merchant_domain":"aldergoods.example","merchant_name":"Alder Goods","order_ids":["48213"],"tracking_numbers":["1Z999AA10123456784"],"items":["Wool jacket"],"amount":"120.00","currency":"USD","purchase_date":"2026-02-06","parcels":[{"tracking_number":"1Z999AA10123456784","ship_date":"2026-02-08","delivery_date":"2026-02-10"}],"windows":[{"window":{"days":30,"starts":"delivery","quote":"You can return any item within 30 days of delivery."},"mail":{"mail_id":"2afd69a7129438786ccd","message_id":"179823316280.4282.12298414746383151411@mail.example","type":"confirmation","sent_on":"2026-02-06"}}],"mails":[{"mail_id":"2afd69a7129438786ccd","message_id":"179823316280.4282.12298414746383151411@mail.example","type":"confirmation","sent_on":"2026-02-06"},{"mail_id":"024f97b18617edc517b0","message_id":"179823316280.4282.15340163148298062478@mail.example","type":"shipping","sent_on":"2026-02-08"},{"mail_id":"ee68f6d5b4d129f32db6","message_id":"179823316281.4282.13094744324007535424@mail.example","type":"delivery","sent_on":"2026-02-10"}]}',NULL);
INSERT INTO "orders" VALUES(1,'a484287d7b80c04a',1,'P8B','e0e2a960e9ac7280887d','{"refs":["e0e2a960e9ac7280887d"],"merchant_domain":"bramble.example","merchant_name":"Bramble","order_ids":["51001"],"items":["Desk lamp"],"amount":"120.00","currency":"USD","purchase_date":"2026-02-10","mails":[{"mail_id":"e0e2a960e9ac7280887d","message_id":"179823316281.4282.2651260984739176335@mail.example","type":"confirmation","sent_on":"2026-02-10"}]}',NULL);
INSERT INTO "orders" VALUES(1,'59a98b7a7f4624f4',2,'W8H','515a2605eba98680c5db ac79fea7a32f454eaed1','{"refs":["515a2605eba98680c5db","ac79fea7a32f454eaed1"],"merchant_domain":"cobalt.example","merchant_name":"Cobalt","order_ids":["62003"],"items":["Blender"],"amount":"120.00","currency":"USD","purchase_date":"2026-02-20","aftermath":{"status":"refunded","refunded_on":"2026-03-04","refunded":"120.00"},"mails":[{"mail_id":"515a2605eba98680c5db","message_id":"179823316283.4282.611342928427960280@mail.example","type":"confirmation","sent_on":"2026-02-20"},{"mail_id":"ac79fea7a32f454eaed1","message_id":"179823316283.4282.16928264107477332129@mail.example","type":"refund","sent_on":"2026-03-04"}]}',NULL);
INSERT INTO "orders" VALUES(1,'bb7910d3a10f3d79',3,'K3X','fb87de528e7f92cc573f','{"refs":["fb87de528e7f92cc573f"],"merchant_domain":"bramble.example","merchant_name":"Bramble","order_ids":["51002"],"items":["Linen sheet"],"amount":"120.00","currency":"USD","purchase_date":"2026-03-01","mails":[{"mail_id":"fb87de528e7f92cc573f","message_id":"179823316282.4282.10961505304154714959@mail.example","type":"confirmation","sent_on":"2026-03-01"}]}',NULL);
INSERT INTO "orders" VALUES(1,'f801b7600ed7c50f',4,'B3T','3fc4d3029cc21cf4d559','{"refs":["3fc4d3029cc21cf4d559"],"merchant_domain":"cobalt.example","merchant_name":"Cobalt","order_ids":["62001"],"items":["Kettle"],"amount":"120.00","currency":"USD","purchase_date":"2026-03-02","last_days":[{"last_day":{"day":"2026-04-03","quote":"Return by April 3, 2026."},"mail":{"mail_id":"3fc4d3029cc21cf4d559","message_id":"179823316282.4282.5713967238670486095@mail.example","type":"confirmation","sent_on":"2026-03-02"},"tracking_numbers":[]}],"mails":[{"mail_id":"3fc4d3029cc21cf4d559","message_id":"179823316282.4282.5713967238670486095@mail.example","type":"confirmation","sent_on":"2026-03-02"}]}',NULL);
INSERT INTO "orders" VALUES(1,'43968a0d1cd90e8f',5,'G2H','0499c38fc2e73a282cb7','{"refs":["0499c38fc2e73a282cb7"],"merchant_domain":"cobalt.example","merchant_name":"Cobalt","order_ids":["62002"],"items":["Toaster"],"amount":"120.00","currency":"USD","purchase_date":"2026-03-03","mails":[{"mail_id":"0499c38fc2e73a282cb7","message_id":"179823316282.4282.5063894320687729729@mail.example","type":"confirmation","sent_on":"2026-03-03"}]}',NULL);
INSERT INTO "orders" VALUES(1,'ee9bf7f494e09ab1',6,'X6A','added-40a19acac9b9af7c','{"refs":["added-40a19acac9b9af7c"],"merchant_domain":null,"merchant_name":"Corner Shop","items":["Umbrella"],"amount":"20.00","currency":"USD","purchase_date":"2026-03-08"}',NULL);
CREATE TABLE outbox (
	account_id INTEGER NOT NULL, 
	outgoing_id TEXT NOT NULL, 
	number INTEGER NOT NULL, 
	kind TEXT NOT NULL, 
	content BLOB, 
	revision INTEGER NOT NULL, 
	queued_at DATETIME NOT NULL, 
	attempted_at DATETIME, 
	sent_at DATETIME, 
	PRIMARY KEY (account_id, outgoing_id), 
	FOREIGN KEY(account_id) REFERENCES accounts (account_id) ON DELETE CASCADE
);
INSERT INTO "outbox" VALUES(1,'e015bd91f1eb',1,'digest',NULL,1,'2026-03-08 17:00:00.000000','2026-03-08 17:00:00.000000','2026-03-08 17:00:00.000000');
INSERT INTO "outbox" VALUES(1,'6e4ffc386601',2,'answer',NULL,2,'2026-03-08 17:00:00.000000','2026-03-08 17:00:00.000000','2026-03-08 17:00:00.000000');
CREATE TABLE problems (
	account_id INTEGER NOT NULL, 
	kind TEXT NOT NULL, 
	message TEXT NOT NULL, 
	is_fault BOOLEAN NOT NULL, 
	since DATETIME NOT NULL, 
	PRIMARY KEY (account_id, kind), 
	FOREIGN KEY(account_id) REFERENCES accounts (account_id) ON DELETE CASCADE
);
CREATE TABLE replies (
	account_id INTEGER NOT NULL, 
	reply_id TEXT NOT NULL, 
	fate TEXT NOT NULL, 
	seen_at DATETIME NOT NULL, 
	PRIMARY KEY (account_id, reply_id), 
	FOREIGN KEY(account_id) REFERENCES accounts (account_id) ON DELETE CASCADE
);
INSERT INTO "replies" VALUES(1,'35b574a760ffa759e7b6','obeyed','2026-03-08 17:00:00.000000');
CREATE TABLE sightings (
	account_id INTEGER NOT NULL, 
	folder TEXT NOT NULL, 
	uid BIGINT NOT NULL, 
	uid_validity BIGINT NOT NULL, 
	"key" TEXT NOT NULL, 
	size BIGINT NOT NULL, 
	received DATETIME NOT NULL, 
	task TEXT, 
	mail_id TEXT, 
	is_labelled BOOLEAN NOT NULL, 
	PRIMARY KEY (account_id, folder, uid), 
	FOREIGN KEY(account_id) REFERENCES accounts (account_id) ON DELETE CASCADE
);
INSERT INTO "sightings" VALUES(1,'[Gmail]/All Mail',1,11,'1225496296031556055',446,'2026-12-25 21:12:42.000000',NULL,'2afd69a7129438786ccd',1);
INSERT INTO "sightings" VALUES(1,'[Gmail]/All Mail',2,11,'1574086819708617805',390,'2026-12-25 21:12:42.000000',NULL,'024f97b18617edc517b0',1);
INSERT INTO "sightings" VALUES(1,'[Gmail]/All Mail',3,11,'1844931405995967439',363,'2026-12-25 21:12:42.000000',NULL,'ee68f6d5b4d129f32db6',1);
INSERT INTO "sightings" VALUES(1,'[Gmail]/All Mail',4,11,'1656479941768519076',385,'2026-12-25 21:12:42.000000',NULL,'e0e2a960e9ac7280887d',0);
INSERT INTO "sightings" VALUES(1,'[Gmail]/All Mail',5,11,'1386618157832599673',388,'2026-12-25 21:12:42.000000',NULL,'fb87de528e7f92cc573f',0);
INSERT INTO "sightings" VALUES(1,'[Gmail]/All Mail',6,11,'1814276717717419208',404,'2026-12-25 21:12:42.000000',NULL,'3fc4d3029cc21cf4d559',0);
INSERT INTO "sightings" VALUES(1,'[Gmail]/All Mail',7,11,'2188098264380526583',381,'2026-12-25 21:12:42.000000',NULL,'0499c38fc2e73a282cb7',0);
INSERT INTO "sightings" VALUES(1,'[Gmail]/All Mail',8,11,'1455573587436543115',380,'2026-12-25 21:12:42.000000',NULL,'515a2605eba98680c5db',0);
INSERT INTO "sightings" VALUES(1,'[Gmail]/All Mail',9,11,'1871207499192908919',355,'2026-12-25 21:12:42.000000',NULL,'ac79fea7a32f454eaed1',0);
INSERT INTO "sightings" VALUES(1,'[Gmail]/All Mail',11,11,'2169110951338405288',460,'2026-12-25 21:12:44.000000',NULL,NULL,0);
INSERT INTO "sightings" VALUES(1,'[Gmail]/All Mail',10,11,'1410457135856047063',12871,'2026-12-25 21:12:43.000000',NULL,NULL,0);
INSERT INTO "sightings" VALUES(1,'[Gmail]/Sent Mail',2,11,'2169110951338405288',460,'2026-12-25 21:12:44.000000',NULL,NULL,0);
CREATE INDEX sightings_by_key ON sightings (account_id, "key");
CREATE INDEX sightings_by_task ON sightings (account_id, task);
CREATE INDEX sightings_by_mail_id ON sightings (account_id, mail_id);
CREATE INDEX sightings_by_is_labelled ON sightings (account_id, is_labelled);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('accounts',1);
COMMIT;
