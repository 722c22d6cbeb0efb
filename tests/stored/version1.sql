BEGIN TRANSACTION;
CREATE TABLE "nb_plain_attrclass" (
  attribute TEXT, val TEXT, given TEXT, class TEXT, freq REAL,
  total REAL, squares REAL
);
INSERT INTO "nb_plain_attrclass" VALUES('(prior)','-',NULL,'a',20.0,NULL,NULL);
INSERT INTO "nb_plain_attrclass" VALUES('(prior)','-',NULL,'b',20.0,NULL,NULL);
INSERT INTO "nb_plain_attrclass" VALUES('color','blue',NULL,'a',11.0,NULL,NULL);
INSERT INTO "nb_plain_attrclass" VALUES('color','blue',NULL,'b',5.0,NULL,NULL);
INSERT INTO "nb_plain_attrclass" VALUES('color','red',NULL,'a',9.0,NULL,NULL);
INSERT INTO "nb_plain_attrclass" VALUES('color','red',NULL,'b',15.0,NULL,NULL);
INSERT INTO "nb_plain_attrclass" VALUES('x','1',NULL,'a',15.0,NULL,NULL);
INSERT INTO "nb_plain_attrclass" VALUES('x','1',NULL,'b',6.0,NULL,NULL);
INSERT INTO "nb_plain_attrclass" VALUES('x','2',NULL,'a',5.0,NULL,NULL);
INSERT INTO "nb_plain_attrclass" VALUES('x','2',NULL,'b',14.0,NULL,NULL);
CREATE TABLE "nb_plain_bins" (
  attribute TEXT, val TEXT, low REAL, high REAL, centre REAL
);
INSERT INTO "nb_plain_bins" VALUES('x','1',-1.0e+308,1.25000499999999981071e+00,NULL);
INSERT INTO "nb_plain_bins" VALUES('x','2',1.25000499999999981071e+00,1.0e+308,NULL);
CREATE TABLE "nb_plain_info" (
  seq INTEGER NOT NULL, item TEXT NOT NULL, name TEXT, kind TEXT, detail TEXT,
  PRIMARY KEY (seq)
);
INSERT INTO "nb_plain_info" VALUES(0,'format','1','-','{"smoothing": "floor"}');
INSERT INTO "nb_plain_info" VALUES(1,'source','plain',NULL,NULL);
INSERT INTO "nb_plain_info" VALUES(2,'target','y','text',NULL);
INSERT INTO "nb_plain_info" VALUES(3,'layout','9134a351dd2158a6',NULL,NULL);
INSERT INTO "nb_plain_info" VALUES(4,'layout','57c47531f5c2e0cf',NULL,NULL);
INSERT INTO "nb_plain_info" VALUES(5,'feature','color','text','{"kind": "text", "treatment": "category"}');
INSERT INTO "nb_plain_info" VALUES(6,'feature','x','number','{"kind": "number", "treatment": "bins"}');
CREATE TABLE "nb_plain_priors" (
  class TEXT, class_rank INTEGER, freq REAL, probability REAL
);
INSERT INTO "nb_plain_priors" VALUES('a',1,20.0,0.5);
INSERT INTO "nb_plain_priors" VALUES('b',2,20.0,0.5);
CREATE TABLE "nb_plain_weights" (
  attribute TEXT, val TEXT, given TEXT, class TEXT, probability REAL,
  weight REAL, mean REAL, curve REAL
);
INSERT INTO "nb_plain_weights" VALUES('(prior)','-',NULL,'a',0.5,-6.93147180559945286226e-01,NULL,NULL);
INSERT INTO "nb_plain_weights" VALUES('(prior)','-',NULL,'b',0.5,-6.93147180559945286226e-01,NULL,NULL);
INSERT INTO "nb_plain_weights" VALUES('color','blue',NULL,'a',0.55,-5.97837000755620406877e-01,NULL,NULL);
INSERT INTO "nb_plain_weights" VALUES('color','blue',NULL,'b',0.25,-1.38629436111989057245e+00,NULL,NULL);
INSERT INTO "nb_plain_weights" VALUES('color','red',NULL,'a',0.45,-7.98507696217771623103e-01,NULL,NULL);
INSERT INTO "nb_plain_weights" VALUES('color','red',NULL,'b',0.75,-2.87682072451780901367e-01,NULL,NULL);
INSERT INTO "nb_plain_weights" VALUES('x','1',NULL,'a',0.75,-2.87682072451780901367e-01,NULL,NULL);
INSERT INTO "nb_plain_weights" VALUES('x','1',NULL,'b',0.3,-1.20397280432593611898e+00,NULL,NULL);
INSERT INTO "nb_plain_weights" VALUES('x','2',NULL,'a',0.25,-1.38629436111989057245e+00,NULL,NULL);
INSERT INTO "nb_plain_weights" VALUES('x','2',NULL,'b',0.7,-3.56674943938732447179e-01,NULL,NULL);
CREATE TABLE "nb_t_attrclass" (
  attribute TEXT, val TEXT, given TEXT, class TEXT, freq REAL,
  total REAL, squares REAL
);
INSERT INTO "nb_t_attrclass" VALUES('(prior)','-','-','a',20.0,NULL,NULL);
INSERT INTO "nb_t_attrclass" VALUES('(prior)','-','-','b',20.0,NULL,NULL);
INSERT INTO "nb_t_attrclass" VALUES('color','blue','-','a',11.0,NULL,NULL);
INSERT INTO "nb_t_attrclass" VALUES('color','blue','-','b',5.0,NULL,NULL);
INSERT INTO "nb_t_attrclass" VALUES('color','red','-','a',9.0,NULL,NULL);
INSERT INTO "nb_t_attrclass" VALUES('color','red','-','b',15.0,NULL,NULL);
INSERT INTO "nb_t_attrclass" VALUES('size','L','-','a',11.0,NULL,NULL);
INSERT INTO "nb_t_attrclass" VALUES('size','L','-','b',15.0,NULL,NULL);
INSERT INTO "nb_t_attrclass" VALUES('size','S','-','a',9.0,NULL,NULL);
INSERT INTO "nb_t_attrclass" VALUES('size','S','-','b',5.0,NULL,NULL);
INSERT INTO "nb_t_attrclass" VALUES('size | color','L','blue','a',11.0,NULL,NULL);
INSERT INTO "nb_t_attrclass" VALUES('size | color','L','red','b',15.0,NULL,NULL);
INSERT INTO "nb_t_attrclass" VALUES('size | color','S','blue','b',5.0,NULL,NULL);
INSERT INTO "nb_t_attrclass" VALUES('size | color','S','red','a',9.0,NULL,NULL);
INSERT INTO "nb_t_attrclass" VALUES('x','1','-','a',15.0,NULL,NULL);
INSERT INTO "nb_t_attrclass" VALUES('x','1','-','b',6.0,NULL,NULL);
INSERT INTO "nb_t_attrclass" VALUES('x','2','-','a',5.0,NULL,NULL);
INSERT INTO "nb_t_attrclass" VALUES('x','2','-','b',14.0,NULL,NULL);
INSERT INTO "nb_t_attrclass" VALUES('note','big','-','a',13.0,NULL,NULL);
INSERT INTO "nb_t_attrclass" VALUES('note','big','-','b',12.0,NULL,NULL);
INSERT INTO "nb_t_attrclass" VALUES('note','cat','-','a',7.0,NULL,NULL);
INSERT INTO "nb_t_attrclass" VALUES('note','cat','-','b',7.0,NULL,NULL);
INSERT INTO "nb_t_attrclass" VALUES('note','dog','-','a',13.0,NULL,NULL);
INSERT INTO "nb_t_attrclass" VALUES('note','dog','-','b',13.0,NULL,NULL);
INSERT INTO "nb_t_attrclass" VALUES('note','small','-','a',7.0,NULL,NULL);
INSERT INTO "nb_t_attrclass" VALUES('note','small','-','b',8.0,NULL,NULL);
INSERT INTO "nb_t_attrclass" VALUES('z','-','-','a',20.0,-2.0,41.9375);
INSERT INTO "nb_t_attrclass" VALUES('z','-','-','b',20.0,2.00000000000000088817e+00,90.3975);
CREATE TABLE "nb_t_bins" (
  attribute TEXT, val TEXT, low REAL, high REAL, centre REAL
);
INSERT INTO "nb_t_bins" VALUES('x','1',-1.0e+308,1.25000499999999981071e+00,NULL);
INSERT INTO "nb_t_bins" VALUES('x','2',1.25000499999999981071e+00,1.0e+308,NULL);
INSERT INTO "nb_t_bins" VALUES('z','-',-1.0e+308,1.0e+308,-1.25000000000000055511e-01);
CREATE TABLE "nb_t_info" (
  seq INTEGER NOT NULL, item TEXT NOT NULL, name TEXT, kind TEXT, detail TEXT,
  PRIMARY KEY (seq)
);
INSERT INTO "nb_t_info" VALUES(0,'format','1','-','{"method": "tan", "smoothing": "floor"}');
INSERT INTO "nb_t_info" VALUES(1,'source','t',NULL,NULL);
INSERT INTO "nb_t_info" VALUES(2,'target','y','text',NULL);
INSERT INTO "nb_t_info" VALUES(3,'layout','b9c4f79b9f6c2058',NULL,NULL);
INSERT INTO "nb_t_info" VALUES(4,'layout','bd503a3f68fa706d',NULL,NULL);
INSERT INTO "nb_t_info" VALUES(5,'feature','color','text','{"kind": "text", "treatment": "category"}');
INSERT INTO "nb_t_info" VALUES(6,'feature','size','text','{"kind": "text", "treatment": "category"}');
INSERT INTO "nb_t_info" VALUES(7,'feature','x','number','{"kind": "number", "treatment": "bins"}');
INSERT INTO "nb_t_info" VALUES(8,'feature','z','number','{"kind": "number", "treatment": "gaussian"}');
INSERT INTO "nb_t_info" VALUES(9,'feature','note','multinomial','{"kind": "text", "treatment": "multinomial"}');
INSERT INTO "nb_t_info" VALUES(10,'pair','size | color',NULL,'{"feature": "size", "given": ["color"]}');
CREATE TABLE "nb_t_priors" (
  class TEXT, class_rank INTEGER, freq REAL, probability REAL
);
INSERT INTO "nb_t_priors" VALUES('a',1,20.0,0.5);
INSERT INTO "nb_t_priors" VALUES('b',2,20.0,0.5);
CREATE TABLE "nb_t_weights" (
  attribute TEXT, val TEXT, given TEXT, class TEXT, probability REAL,
  weight REAL, mean REAL, curve REAL
);
INSERT INTO "nb_t_weights" VALUES('(prior)','-','-','a',0.5,-6.93147180559945286226e-01,NULL,NULL);
INSERT INTO "nb_t_weights" VALUES('(prior)','-','-','b',0.5,-6.93147180559945286226e-01,NULL,NULL);
INSERT INTO "nb_t_weights" VALUES('color','blue','-','a',0.55,-5.97837000755620406877e-01,NULL,NULL);
INSERT INTO "nb_t_weights" VALUES('color','blue','-','b',0.25,-1.38629436111989057245e+00,NULL,NULL);
INSERT INTO "nb_t_weights" VALUES('color','red','-','a',0.45,-7.98507696217771623103e-01,NULL,NULL);
INSERT INTO "nb_t_weights" VALUES('color','red','-','b',0.75,-2.87682072451780901367e-01,NULL,NULL);
INSERT INTO "nb_t_weights" VALUES('note','big','-','a',3.24257425742574267868e-01,-1.12621755475999840712e+00,NULL,NULL);
INSERT INTO "nb_t_weights" VALUES('note','big','-','b',2.99504950495049493408e-01,-1.20562433236440891271e+00,NULL,NULL);
INSERT INTO "nb_t_weights" VALUES('note','cat','-','a',1.75742574257425732131e-01,-1.73873500091983479443e+00,NULL,NULL);
INSERT INTO "nb_t_weights" VALUES('note','cat','-','b',1.75742574257425732131e-01,-1.73873500091983479443e+00,NULL,NULL);
INSERT INTO "nb_t_weights" VALUES('note','dog','-','a',3.24257425742574267868e-01,-1.12621755475999840712e+00,NULL,NULL);
INSERT INTO "nb_t_weights" VALUES('note','dog','-','b',3.24257425742574267868e-01,-1.12621755475999840712e+00,NULL,NULL);
INSERT INTO "nb_t_weights" VALUES('note','small','-','a',1.75742574257425732131e-01,-1.73873500091983479443e+00,NULL,NULL);
INSERT INTO "nb_t_weights" VALUES('note','small','-','b',2.00495049504950506591e-01,-1.60696572328871134516e+00,NULL,NULL);
INSERT INTO "nb_t_weights" VALUES('size','L','-','a',0.55,-5.97837000755620406877e-01,NULL,NULL);
INSERT INTO "nb_t_weights" VALUES('size','L','-','b',0.75,-2.87682072451780901367e-01,NULL,NULL);
INSERT INTO "nb_t_weights" VALUES('size','S','-','a',0.45,-7.98507696217771623103e-01,NULL,NULL);
INSERT INTO "nb_t_weights" VALUES('size','S','-','b',0.25,-1.38629436111989057245e+00,NULL,NULL);
INSERT INTO "nb_t_weights" VALUES('x','1','-','a',0.75,-2.87682072451780901367e-01,NULL,NULL);
INSERT INTO "nb_t_weights" VALUES('x','1','-','b',0.3,-1.20397280432593611898e+00,NULL,NULL);
INSERT INTO "nb_t_weights" VALUES('x','2','-','a',0.25,-1.38629436111989057245e+00,NULL,NULL);
INSERT INTO "nb_t_weights" VALUES('x','2','-','b',0.7,-3.56674943938732447179e-01,NULL,NULL);
INSERT INTO "nb_t_weights" VALUES('z','-','-','a',NULL,-1.31241904625633898362e+00,-0.1,2.27613057801737073138e-01);
INSERT INTO "nb_t_weights" VALUES('z','-','-','b',NULL,-1.69771989887056484747e+00,1.00000000000000047184e-01,1.05324426951966518273e-01);
INSERT INTO "nb_t_weights" VALUES('size | color','L','blue','a',0.859375,4.46287102628419363181e-01,NULL,NULL);
INSERT INTO "nb_t_weights" VALUES('size | color','S','blue','a',0.140625,-1.1631508098056808631e+00,NULL,NULL);
INSERT INTO "nb_t_weights" VALUES('size | color','L','blue','b',0.375,-6.93147180559945286226e-01,NULL,NULL);
INSERT INTO "nb_t_weights" VALUES('size | color','S','blue','b',0.625,9.16290731874155106595e-01,NULL,NULL);
INSERT INTO "nb_t_weights" VALUES('size | color','L','red','a',1.96428571428571424606e-01,-1.02961941718115834731e+00,NULL,NULL);
INSERT INTO "nb_t_weights" VALUES('size | color','S','red','a',8.03571428571428603149e-01,5.79818495252942156525e-01,NULL,NULL);
INSERT INTO "nb_t_weights" VALUES('size | color','L','red','b',0.9375,2.23143551314209764857e-01,NULL,NULL);
INSERT INTO "nb_t_weights" VALUES('size | color','S','red','b',0.0625,-1.38629436111989057245e+00,NULL,NULL);
CREATE TABLE t(color TEXT,size TEXT,x REAL,z REAL,note TEXT,y TEXT);
INSERT INTO "t" VALUES('red','S',0.0,-0.1,'small dog','a');
INSERT INTO "t" VALUES('blue','L',1.0,2.3,'big cat','a');
INSERT INTO "t" VALUES('red','L',2.5,4.7,'small dog','b');
INSERT INTO "t" VALUES('red','L',0.5,1.7,'small dog','b');
INSERT INTO "t" VALUES('red','S',1.0,0.4,'big cat','a');
INSERT INTO "t" VALUES('red','L',2.5,0.7,'big dog','b');
INSERT INTO "t" VALUES('red','L',0.5,0.6,'small dog','b');
INSERT INTO "t" VALUES('blue','S',1.5,-1.4,'small dog','b');
INSERT INTO "t" VALUES('red','S',2.0,0.3,'big cat','a');
INSERT INTO "t" VALUES('blue','S',0.5,-3.9,'big cat','b');
INSERT INTO "t" VALUES('blue','S',1.5,0.8,'big dog','b');
INSERT INTO "t" VALUES('blue','S',2.5,-3.2,'small dog','b');
INSERT INTO "t" VALUES('blue','L',0.0,1.3,'big dog','a');
INSERT INTO "t" VALUES('red','L',1.5,-1.0,'big cat','b');
INSERT INTO "t" VALUES('blue','L',2.0,-1.0,'big dog','a');
INSERT INTO "t" VALUES('blue','S',0.5,-0.6,'small dog','b');
INSERT INTO "t" VALUES('red','S',1.0,-2.0,'small dog','a');
INSERT INTO "t" VALUES('red','L',2.5,0.7,'big cat','b');
INSERT INTO "t" VALUES('blue','L',0.0,-0.7,'big cat','a');
INSERT INTO "t" VALUES('red','S',1.0,-1.0,'big dog','a');
INSERT INTO "t" VALUES('red','L',2.5,-3.9,'big dog','b');
INSERT INTO "t" VALUES('blue','L',0.0,-0.4,'small dog','a');
INSERT INTO "t" VALUES('red','L',1.5,1.8,'big dog','b');
INSERT INTO "t" VALUES('red','S',2.0,-3.6,'small dog','a');
INSERT INTO "t" VALUES('red','L',0.5,2.8,'big cat','b');
INSERT INTO "t" VALUES('blue','L',1.0,-1.9,'small dog','a');
INSERT INTO "t" VALUES('blue','L',2.0,2.5,'big dog','a');
INSERT INTO "t" VALUES('blue','L',0.0,0.0,'big dog','a');
INSERT INTO "t" VALUES('red','S',1.0,-1.7,'big cat','a');
INSERT INTO "t" VALUES('red','L',2.5,-0.9,'big cat','b');
INSERT INTO "t" VALUES('red','S',0.0,1.5,'small dog','a');
INSERT INTO "t" VALUES('red','L',1.5,-0.6,'big cat','b');
INSERT INTO "t" VALUES('red','L',2.5,0.7,'small dog','b');
INSERT INTO "t" VALUES('red','L',0.5,2.2,'big dog','b');
INSERT INTO "t" VALUES('blue','L',1.0,-0.7,'big cat','a');
INSERT INTO "t" VALUES('red','L',2.5,-1.2,'small dog','b');
INSERT INTO "t" VALUES('blue','L',0.0,0.4,'small dog','a');
INSERT INTO "t" VALUES('red','L',1.5,-0.5,'big cat','b');
INSERT INTO "t" VALUES('red','S',2.0,-0.4,'big cat','a');
INSERT INTO "t" VALUES('blue','L',0.0,0.3,'big dog','a');
CREATE VIEW plain AS SELECT color, x, y FROM t;
COMMIT;
